// Runs each agent from its printed entry, and checks what reaches the model.
import assert from "node:assert/strict";
import fs from "node:fs";
import { DEFAULT_SETTINGS } from "../../src/base/settings.ts";
import { listTools } from "../../src/core/listing.ts";
import { scenario } from "../support/scenario.ts";
import { AGENTS } from "./agents.ts";
import { MockModel } from "./mock_model.ts";
import { Sandbox } from "./sandbox.ts";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const rows = (width) => Array.from({ length: 3000 }, (_, at) => `row${at + 1};`.padEnd(width, "x") + "\n").join("");
const files = {
  "a.txt": "the first text\n",
  "wide.txt": rows(60),
  "tall.txt": rows(0),
  "list.json": "[1, 2, 3]\n",
  "dot.png": Uint8Array.fromBase64(PNG),
  "old.txt": "",
};

const CALLS = {
  read: ["read_file", { path: "a.txt" }],
  wide: ["read_file", { path: "wide.txt" }],
  tall: ["read_file", { path: "tall.txt" }],
  list: ["read_file", { path: "list.json" }],
  edit: ["edit_file", { path: "a.txt", old_text: "first", new_text: "second" }],
  error: ["read_file", { path: "a.txt", max_line: 1 }],
  image: ["read_file", { path: "dot.png" }],
  approval: ["delete_file", { path: "old.txt" }],
};

/** A page arrived with its status line, and with every row that this line counts. */
function assertWholePage(text) {
  const [, last] = /lines 1-(\d+) of 3000/.exec(text) ?? assert.fail(`no status line: ${text.slice(-600)}`);
  assert.equal(new Set(text.match(/row\d+;/g)).size, Number(last));
  assert.ok(text.includes(`start_line=${Number(last) + 1}`));
}

for (const [name, agent] of Object.entries(AGENTS)) {
  scenario(`${name} passes everything on to its model`, { files, start: false }, async (t) => {
    const sandbox = new Sandbox(t);
    const tools = listTools(DEFAULT_SETTINGS).map((tool) => tool.name);
    const opening = agent.opening?.(tools) ?? [];
    const script = [...opening, ...Object.values(CALLS).map((call) => agent.call(...call))];
    await using model = new MockModel(agent.api, script);
    const entry = sandbox.printedConfig(name, ["--confirm=destructive"]);
    const { code, stdout, stderr } = await agent.run(sandbox, entry, model.url);
    assert.deepEqual([code, model.results.length], [0, script.length], (stdout + stderr).slice(-2000));

    const request = JSON.stringify(model.lastRequest);
    assert.deepEqual(tools.filter((tool) => !new RegExp(`fencefs_+${tool}\\b`).test(request)), [], "tools are missing");
    const results = model.results.slice(opening.length).map((result) => JSON.stringify(result));
    const got = Object.fromEntries(Object.keys(CALLS).map((step, at) => [step, results[at]]));
    assert.match(got.read, /the first text.*content_hash/);
    assertWholePage(got.wide);
    assertWholePage(got.tall);
    assert.match(got.list, /\[1, 2, 3\]/);
    assert.match(got.edit, /\+the second text/);
    t.holds("a.txt", "the second text\n");
    assert.match(got.error, /VALIDATION.*hint/);
    assert.match(got.error, /max_lines/);
    assert.match(request, /(;base64,|"data":")iVBORw0KGgo/, "the image is missing");

    const isApproved = agent.approval === "applied";
    assert.match(got.approval, isApproved ? /trashed old\.txt/ : new RegExp(agent.approval));
    assert.equal(t.exists("old.txt"), !isApproved);
    if (!isApproved) return;
    const { message } = JSON.parse(fs.readFileSync(`${sandbox.home}/question.json`, "utf8"));
    assert.match(message, /^Allow delete_file to change 1 path.*\nold\.txt\n/);
  });
}
