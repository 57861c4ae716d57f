import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";

// Only Linux lists the open files of another process.
scenario("no file or folder of a root stays open after a call", {
  files: { "d/a.txt": "one\n" },
  ignore: Deno.build.os !== "linux",
}, async (t) => {
  const descriptors = `/proc/${t.server.transport.pid}/fd`;
  const openInRoot = () =>
    fs.readdirSync(descriptors).map((name) => fs.readlinkSync(`${descriptors}/${name}`))
      .filter((path) => path.startsWith(`${t.root}/`));
  await t.ok("read_file", { path: "d/a.txt" });
  await t.ok("search_files", { pattern: "one", include_content: true });
  await t.ok("edit_file", { path: "d/a.txt", old_text: "one", new_text: "two" });
  await t.ok("copy_file", { source_path: "d", dest_path: "e" });
  await t.ok("backup", { action: "undo_last" });
  assert.deepEqual(openInRoot(), []);
});

const files = { "d/a.txt": "one\n" };
const SEARCH = { pattern: "one", include_content: true };

scenario("running out of open files is retryable", { files, ignore: spawnSync("prlimit").status !== 0 }, async (t) => {
  const calls = [["read_file", { path: "d/a.txt" }], ["search_files", SEARCH], ["write_file", {
    path: "b",
    content: "",
  }]];
  const limitTo = (count) => execFileSync("prlimit", [`--pid=${t.server.transport.pid}`, `--nofile=${count}:`]);
  for (const call of calls) await t.ok(...call);
  calls[2][1].content = "new";
  limitTo(3);
  for (const call of calls) assert.equal((await t.refused(...call, "IO")).retryable, true, call[0]);
  limitTo(1024);
  for (const call of calls) await t.ok(...call);
});

const WITHOUT_OVERRIDE = ["--bounding-set=-dac_override,-dac_read_search"];
const isRoot = Deno.uid() === 0;

scenario("a search whose top folder cannot be read is an error", {
  files,
  start: false,
  posix: "modes",
  ignore: isRoot && spawnSync("setpriv", [...WITHOUT_OVERRIDE, "true"]).status !== 0,
}, async (t) => {
  await t.start({ command: [...isRoot ? ["setpriv", ...WITHOUT_OVERRIDE] : [], ...serverCommand()] });
  fs.chmodSync(t.at("d"), 0o100);
  const results = [
    await t.call("search_files", { path: "d", ...SEARCH }),
    await t.call("search_files", { path: "d", pattern: "*" }),
  ];
  fs.chmodSync(t.at("d"), 0o700);
  assert.deepEqual(results.map(({ error }) => error?.code), ["IO", "IO"]);
});
