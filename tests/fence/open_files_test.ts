import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";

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
