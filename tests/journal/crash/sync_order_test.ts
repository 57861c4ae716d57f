// The order of writes and syncs that surviving a loss of power rests on, as strace sees the real server make them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
import { serverCommand } from "../../support/server.ts";
import { titled } from "./support/mounts.ts";

const SKIP = Deno.build.os === "linux" && spawnSync("strace", ["true"]).status === 0 ? undefined : "needs strace";

/** The calls on the root and the store, in words and without repeats. */
function eventsOf(trace, { root, store }) {
  const nameOf = (path) =>
    path.replace(store, "store").replace(root, "root").replace(/\.fencefs~\w+/, "TEMP").replace(
      /[0-9a-f-]{36}\.part/,
      "PART",
    )
      .replace(/[0-9a-f]{64}/, "HASH").replace(/progress\/\w{8}/, "progress/TOKEN").replace(
        "store/journal.db-wal",
        "log",
      );
  const events = trace.split("\n").flatMap((line) => {
    const [, call, path] = /^\d+ +(\w+)\(\d+<([^>]+)>/.exec(line) ?? [];
    const renamed = /^\d+ +rename\w*\(.*"([^"]+)"/.exec(line)?.[1];
    return renamed
      ? `rename to ${nameOf(renamed)}`
      : call
      ? `${/sync/.test(call) ? "sync" : "write"} ${nameOf(path)}`
      : [];
  });
  return events.filter((event) => / (root|log|store\/(contents|progress))/.test(event))
    .filter((event, index, all) => event !== all[index - 1]);
}

const COMMIT = ["write log", "sync log"];
const replaced = (name) => ["write root/TEMP", "sync root/TEMP", `rename to root/${name}`];
const LARGE_CONTENT = ["write store/contents/PART", "sync store/contents/PART", "rename to store/contents/HASH"];

const ORDERS = {
  "an edit": {
    call: ["edit_file", { path: "a", old_text: "old", new_text: "new" }],
    between: [...replaced("a"), "sync root"],
  },
  "an edit of a large file": {
    call: ["edit_file", { path: "large", old_text: "old", new_text: "new" }],
    first: [...LARGE_CONTENT, ...LARGE_CONTENT, "sync store/contents"],
    between: [...replaced("large"), "sync root"],
  },
  "a write in place": {
    call: ["edit_file", { path: "linked", old_text: "old", new_text: "new" }],
    between: ["sync store/progress", "write root/linked", "sync root/linked", "sync store/progress", "sync root"],
  },
  "a change of two stages": {
    call: ["batch_operations", {
      request: {
        operations: [{ type: "write", path: "a", content: "new" }, { type: "move", source: "a", destination: "b" }],
      },
    }],
    between: [...replaced("a"), "sync root", "sync store/progress", "rename to root/b", "sync root"],
  },
};

for (const [name, { call, first = [], between }] of Object.entries(ORDERS)) {
  scenario(titled(`${name} syncs its intent, then each file and its folder, and only then stands`, SKIP), {
    files: { a: "old\n", linked: "old\n", large: "old\n" + "filler\n".repeat(50_000) },
    start: false,
    ignore: Boolean(SKIP),
  }, async (scene) => {
    fs.linkSync(scene.at("linked"), scene.at("twin"));
    const trace = `${scene.base}/trace`;
    const calls = "trace=write,pwrite64,fsync,fdatasync,/^rename";
    await scene.start({
      command: ["strace", "-f", "--seccomp-bpf", "-y", "-o", trace, "-e", calls, ...serverCommand()],
    });
    await scene.ok("write_file", { path: "earlier", content: "earlier\n" });
    const start = fs.readFileSync(trace, "utf8").length;
    await scene.ok(...call);
    assert.deepEqual(eventsOf(fs.readFileSync(trace, "utf8").slice(start), scene), [
      ...first,
      ...COMMIT,
      ...between,
      ...COMMIT,
    ]);
  });
}
