import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { packageFolder } from "../support/packages.ts";

scenario(
  "a real package is listed, read, edited, and after a restart undone to the byte",
  { start: false },
  async (t) => {
    fs.cpSync(`${packageFolder("iconv-lite")}/..`, t.root, { recursive: true });
    const original = t.snapshot();
    await t.start();
    const { entries } = (await t.ok("list_directory", { path: "encodings", exclude: ["tables"] })).data;
    assert.ok(entries.length >= 5);
    for (const { name } of entries) {
      const path = `encodings/${name}`;
      const { content, content_hash } = (await t.ok("read_file", { path, head: 1 })).data;
      await t.ok("edit_file", {
        path,
        old_text: content,
        new_text: `// seen\n${content}`,
        expected_hash: content_hash,
        occurrence: 1,
      });
      assert.ok(t.read(path).startsWith("// seen\n"));
    }
    await t.server.kill();
    await t.start();
    for (const _ of entries) await t.ok("backup", { action: "undo_last" });
    assert.deepEqual(t.snapshot(), original);
  },
);
