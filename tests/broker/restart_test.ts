import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";
import { link } from "../support/tree.ts";

const files = { "d/a.txt": "a", "d/link": link("a.txt") };

scenario(
  "when the broker fails, its change is rolled back and the next one works",
  { files, start: false },
  async (t) => {
    const { imports } = JSON.parse(fs.readFileSync(`${PROJECT}deno.json`, "utf8"));
    imports[import.meta.resolve("../../src/broker/files/symlink.ts")] = import.meta.resolve("./failing_symlink.ts");
    fs.writeFileSync(`${t.base}/deno.json`, JSON.stringify({ imports, unstable: ["worker-options"] }));
    fs.copyFileSync(`${PROJECT}deno.lock`, `${t.base}/deno.lock`);
    await t.start({ command: [Deno.execPath(), "run", "-A", "--config", `${t.base}/deno.json`, `${PROJECT}main.ts`] });
    const copy = { source_path: "d", dest_path: "e" };
    const error = await t.refused("copy_file", copy, "IO");
    assert.deepEqual([error.retryable, /broker/.test(error.message)], [true, true]);
    await t.ok("copy_file", copy);
    assert.equal(fs.readlinkSync(t.at("e/link")), "a.txt");
  },
);
