import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { packageFolder } from "../../support/packages.ts";
import { scenario } from "../../support/scenario.ts";

function typeChecks(t) {
  const args = ["check", "--no-config", "--no-lock", "--unstable-sloppy-imports", t.at("index.ts")];
  return spawnSync(Deno.execPath(), args, { encoding: "utf8" }).status === 0;
}

scenario(
  "a real TypeScript package is refactored, still type-checks, and is rolled back to the byte",
  {},
  async (t) => {
    fs.cpSync(`${packageFolder("zod")}/src/v3`, t.root, {
      recursive: true,
      filter: (path) => !/(tests|benchmarks)$/.test(path),
    });
    const original = t.snapshot();
    await t.ok("backup", { action: "checkpoint", name: "before" });

    const renaming = { path: ".", find: "addIssueToContext", replace: "reportIssue", whole_word: true };
    assert.ok((await t.ok("project_replace", renaming)).data.files_changed >= 2);
    const extract = {
      type: "extract",
      source: "types.ts",
      destination: "helpers/remainder.ts",
      symbol: "floatSafeRemainder",
    };
    await t.ok("batch_operations", { request: { operations: [extract] } });
    assert.ok(!typeChecks(t), "the check does not notice a missing function");

    const imported = 'import { floatSafeRemainder } from "./helpers/remainder.js";\nimport { errorUtil }';
    const operations = [
      {
        type: "edit",
        path: "helpers/remainder.ts",
        old_text: "function floatSafe",
        new_text: "export function floatSafe",
      },
      { type: "edit", path: "types.ts", old_text: "import { errorUtil }", new_text: imported },
    ];
    await t.ok("batch_operations", { request: { operations } });
    assert.ok(typeChecks(t));

    await t.ok("backup", { action: "rollback", name: "before" });
    assert.deepEqual(t.snapshot(), original);
  },
);
