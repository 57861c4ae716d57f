import fs from "node:fs";
import { approvalOf, StatelessWire } from "../../support/stateless.ts";
import { filled, manyFiles, says, times } from "./inputs.ts";

const hasNextPage = ({ data }) => data.continuation;
const logFile = (scene, name = "operations.jsonl") => `${scene.base}/logs/${name}`;
const logging = (scene) => ({ flags: [`--log-dir=${scene.base}/logs`] });

/** Approves every change, and keeps the question in `scene.asked`. */
const approving = (scene) => ({
  flags: ["--confirm=writes"],
  elicit({ message, requestedSchema }) {
    scene.asked = message;
    return {
      action: "accept",
      content: Object.fromEntries((requestedSchema.required ?? []).map((key) => [key, true])),
    };
  },
});

export const CALL_CASES = {
  message: {
    margin: 1024,
    prepare: (_scene, size) => ({ call: ["write_file", { path: "new.txt", content: "x".repeat(size) }] }),
  },
  argumentDepth: {
    failsInside: "VALIDATION",
    shows: says(/nested more than/),
    prepare(_scene, depth) {
      const path = JSON.parse("[".repeat(depth - 1) + "]".repeat(depth - 1));
      return { call: ["read_file", { path }] };
    },
  },
  result: {
    margin: 2048,
    shows: hasNextPage,
    prepare(scene, size) {
      scene.write({ "a.txt": filled(size) });
      return { call: ["read_file", { path: "a.txt", max_lines: 10_000 }] };
    },
  },
  searchPage: {
    shows: hasNextPage,
    prepare(scene, count) {
      scene.write({ "a.txt": "hit\n".repeat(count) });
      return { call: ["search_files", { pattern: "hit", include_content: true }] };
    },
  },
  listPage: {
    shows: hasNextPage,
    prepare(scene, count) {
      manyFiles(scene, count);
      return { call: ["list_directory", { path: "many" }] };
    },
  },
  links: {
    posix: "symbolic links",
    prepare(scene, count) {
      scene.write({ [count]: "the end\n" });
      times(count, (index) => fs.symlinkSync(`${index + 1}`, scene.at(`${index}`)));
      return { call: ["read_file", { path: "0" }] };
    },
  },
  readPageBytes: {
    margin: 1000,
    shows: hasNextPage,
    prepare(scene, size) {
      scene.write({ "a.txt": `${"x".repeat(999)}\n`.repeat(Math.floor(size / 1000)) });
      return { call: ["read_file", { path: "a.txt" }] };
    },
  },
  readPageLines: {
    margin: 5,
    shows: hasNextPage,
    prepare(scene, count) {
      scene.write({ "a.txt": "x\n".repeat(count) });
      return { call: ["read_file", { path: "a.txt" }] };
    },
  },
  openApprovals: {
    async run(scene, count, { cleanup }) {
      const wire = cleanup.use(new StatelessWire(scene, ["--confirm=writes"]));
      const write = (number) => ({ name: "write_file", arguments: { path: `${number}.txt`, content: "x" } });
      const first = await wire.ask(write(0));
      for (let number = 1; number < count; number++) await wire.ask(write(number));
      const { resultType } = await wire.ask({ ...write(0), ...approvalOf(first) });
      return { isHeld: resultType === "input_required", pid: wire.child.pid };
    },
  },
  approvalFiles: {
    shows: (_result, { asked }) => /and \d+ more/.test(asked),
    prepare(scene, count) {
      manyFiles(scene, count, { folder: "m", ending: "" });
      return { start: approving(scene), call: ["project_replace", { path: "m", find: "old", replace: "new" }] };
    },
  },
  approvalDiff: {
    margin: 1500,
    shows: (_result, { asked }) => !asked.includes("the end"),
    prepare(scene, size) {
      scene.write({ "a.txt": "old\n" });
      return { start: approving(scene), call: ["write_file", { path: "a.txt", content: `${filled(size)}the end\n` }] };
    },
  },
  auditPaths: {
    shows: (_result, scene) => JSON.parse(fs.readFileSync(logFile(scene), "utf8")).more_paths,
    prepare: (scene, count) => ({ start: logging(scene), call: ["get_file_info", { paths: manyFiles(scene, count) }] }),
  },
  auditLog: {
    margin: 1024,
    shows: (_result, scene) => fs.existsSync(logFile(scene, "operations.1.jsonl")),
    prepare(scene, size) {
      scene.write({ "../logs/operations.jsonl": "" });
      fs.truncateSync(logFile(scene), size);
      return { start: logging(scene), call: ["list_directory", {}] };
    },
  },
};
