import assert from "node:assert/strict";
import fs from "node:fs";
import { inspect, RULES } from "./rules.ts";

const project = new URL("../../", import.meta.url);
const files = fs.readdirSync(new URL("src", project), { recursive: true })
  .filter((name) => /\.tsx?$/.test(name)).map((name) => `src/${name.replaceAll("\\", "/")}`);
const breaches = inspect(
  Object.fromEntries(files.map((file) => [file, fs.readFileSync(new URL(file, project), "utf8")])),
);

const BAD_SAMPLES = {
  "every file is in a folder that has a place in the order": [{ "src/misc/a.ts": "" }, { "src/loose.ts": "" }],
  "no tool imports another": [{ "src/tools/a.ts": 'import "./b.ts";' }, {
    "src/tools/a/run.ts": 'import "../b/run.ts";',
  }],
  "the broker imports nothing of the core": [{ "src/broker/a.ts": 'import "../journal/b.ts";' }],
  "imports point down": [
    { "src/disk/a.ts": 'import { b } from "../policy/b.ts";' },
    { "src/disk/a.ts": 'import type { B } from "../policy/b.ts";' },
    { "src/disk/a.ts": 'type B = import("../policy/b.ts").B;' },
    { "src/tools/deep/a.ts": 'await import("../../core/b.ts");' },
    { "src/base/a.ts": 'export * from "../text/b.ts";' },
  ],
  "imports form no cycle": [{
    "src/text/a.ts": 'import "./b.ts";',
    "src/text/b.ts": 'export { c } from "./c.ts";',
    "src/text/c.ts": 'import type { A } from "./a.ts";',
  }],
  "only mcp/ imports the SDK": [{ "src/cli/a.ts": 'import type { Tool } from "@modelcontextprotocol/sdk/types.js";' }],
  "only broker/ runs programs or uses the network": [
    { "src/cli/a.ts": 'new Deno.Command("git");' },
    { "src/fence/a.ts": 'import { spawn } from "node:child_process";' },
    { "src/tools/a.ts": "await fetch(url);" },
    { "src/tools/a.ts": "await globalThis.fetch(url);" },
  ],
  "in the core only disk/ touches the file system": [
    { "src/tools/a.ts": 'Deno.readFileSync("a");' },
    { "src/tools/a.ts": "const { readFileSync } = Deno;" },
    { "src/policy/a.ts": 'import fs from "node:fs/promises";' },
    { "src/journal/a.ts": 'import type { DatabaseSync } from "node:sqlite";' },
  ],
  "only policy/ grants access": [
    { "src/journal/a.ts": 'import { grant as make } from "../disk/allowed_path.ts";' },
    { "src/tools/a.ts": 'import * as paths from "../disk/allowed_path.ts";' },
    { "src/disk/a.ts": 'export { grant } from "./allowed_path.ts";' },
  ],
  "only policy/ probes unchecked paths": [{ "src/search/a.ts": 'import { lstat } from "../disk/probe.ts";' }],
  "only journal/ changes files": [
    { "src/tools/a.ts": 'import { write } from "../disk/changing/write.ts";' },
    { "src/disk/a.ts": 'export * from "./changing/write.ts";' },
  ],
  "text/ is pure": [{ "src/text/a.ts": "Deno.build.os;" }, { "src/text/a.ts": 'import { EOL } from "node:os";' }],
};

for (const rule of Object.keys(RULES)) {
  Deno.test(rule, () => assert.deepEqual(breaches(rule), []));

  Deno.test(`the check that ${rule} can fail`, () => {
    for (const sample of BAD_SAMPLES[rule]) assert.notDeepEqual(inspect(sample)(rule), [], JSON.stringify(sample));
  });
}

Deno.test("each top folder has a mod.ts that opens with a comment", () => {
  const explained = (door) => files.includes(door) && /^\/[/*]/.test(fs.readFileSync(new URL(door, project), "utf8"));
  const doors = new Set(files.map((file) => `src/${file.split("/")[1]}/mod.ts`));
  assert.deepEqual([...doors].filter((door) => !explained(door)), []);
});

Deno.test("comments, strings and property names break no rule", () => {
  const found = inspect({ "src/text/a.ts": '// Deno.open\nconst a = { fetch: "node:fs" };\na.fetch;' });
  assert.deepEqual(Object.keys(RULES).flatMap(found), []);
});
