// The bytes that one coding job puts in a model's context, beside the same job done with rg, sed and git.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import type { Reply } from "./client.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";

const MODULES = 8;
const FUNCTIONS = 12;
const NEW_TEST = 'import { price } from "../src/cart.ts";\n\nDeno.test("an empty cart is free", () => price([]));\n';

/** Each step as a tool call, and as the command that an agent with a shell would run. */
const JOB: readonly [tool: string, args: object, command: string][] = [
  ["backup", { action: "checkpoint", name: "start" }, "true"],
  ["search_files", { pattern: "*.ts" }, "rg --files -g '*.ts'"],
  ["search_files", { pattern: "total(", literal: true, include_content: true }, "rg -nF 'total(' ."],
  ["read_file", { path: "src/cart.ts" }, "sed -n '1,2000p' src/cart.ts"],
  ["read_file", { path: "src/order3.ts", start_line: 1, end_line: 40 }, "sed -n '1,40p' src/order3.ts"],
  [
    "edit_file",
    { path: "src/cart.ts", old_text: "TAX = 0.2", new_text: "TAX = 0.21" },
    "sed -i 's/TAX = 0.2/TAX = 0.21/' src/cart.ts",
  ],
  [
    "edit_file",
    { path: "src/order3.ts", old_text: "LIMIT = 10", new_text: "LIMIT = 50" },
    "sed -i 's/LIMIT = 10/LIMIT = 50/' src/order3.ts",
  ],
  [
    "project_replace",
    { find: "total", replace: "price", whole_word: true },
    String.raw`rg -lw total . | xargs sed -i 's/\btotal\b/price/g'`,
  ],
  [
    "write_file",
    { path: "tests/cart_test.ts", content: NEW_TEST },
    `mkdir tests; printf %s '${NEW_TEST}' > tests/cart_test.ts; git add -N tests`,
  ],
  ["search_files", { pattern: "total", whole_word: true, include_content: true }, "rg -nw total . || true"],
  ["backup", { action: "changes", name: "start" }, "git diff"],
  ["backup", { action: "undo_last" }, "git rm -f tests/cart_test.ts"],
];

function writeProject(root: string): void {
  const functions = (name: string): string =>
    Array.from(
      { length: FUNCTIONS },
      (_, number) =>
        `/** The ${name}'s items that cost more than ${number}. */\nexport function ${name}Over${number}(items: Item[]): Item[] {\n` +
        `  return items.filter((item) => item.cost > ${number});\n}\n\n`,
    ).join("");
  const total =
    "export function total(items: Item[]): number {\n  return items.reduce((sum, item) => sum + item.cost, 0) * (1 + TAX);\n}\n";
  fs.mkdirSync(join(root, "src"));
  fs.writeFileSync(join(root, "src/cart.ts"), `const TAX = 0.2;\n\n${functions("cart")}${total}`);
  for (let number = 0; number < MODULES; number++) {
    const head = 'import { type Item, total } from "./cart.ts";\n\nconst LIMIT = 10;\n\n';
    const use = "export function due(items: Item[]): number {\n  return total(items.slice(0, LIMIT));\n}\n";
    fs.writeFileSync(join(root, `src/order${number}.ts`), head + functions("order") + use);
  }
}

async function jobBytes(
  stage: Stage,
  flag: string,
  shown: (reply: Reply) => string,
): Promise<{ ours: number; base: number }> {
  const [root, twin] = [stage.folder(), stage.folder()];
  [root, twin].forEach(writeProject);
  const shell = (command: string): number => execFileSync("sh", ["-c", command], { cwd: twin }).length;
  shell("git init -q && git add . && git -c user.name=Bench -c user.email=bench@example.invalid commit -qm Start");
  await using client = await stage.ours([flag, root], stage.folder());
  let [ours, base] = [0, 0];
  for (const [tool, args, command] of JOB) {
    ours += Buffer.byteLength(shown(await client.call(tool, args)));
    base += shell(command);
  }
  for (const name of fs.readdirSync(join(twin, "src"))) {
    assert.deepEqual(fs.readFileSync(join(root, "src", name)), fs.readFileSync(join(twin, "src", name)), name);
  }
  return { ours, base };
}

export const COST_ROWS: readonly Row[] = [
  {
    id: "job-text",
    work: "The text of a coding job's results, with --compact-mode",
    limit: 1.15,
    against: "rg, sed and git",
    unit: "bytes",
    measure: (stage) => jobBytes(stage, "--compact-mode", ({ content }) => content.map(({ text }) => text).join("\n")),
  },
  {
    id: "job-fields",
    work: "The same job's structured fields, with --lean",
    limit: 1.5,
    against: "rg, sed and git",
    unit: "bytes",
    measure: (stage) => jobBytes(stage, "--lean", ({ structuredContent }) => JSON.stringify(structuredContent)),
  },
];
