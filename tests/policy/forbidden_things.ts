// Sets up each kind of forbidden thing, and checks that no call leaks or changes it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, dirname } from "node:path";
import { scenario } from "../support/scenario.ts";
import { link, snapshot } from "../support/tree.ts";
import { NO_GIT } from "../tools/git/repository.ts";
import { exampleCalls } from "./example_calls.ts";

const CLASSIFIED = "Classified";
export const CONTENT = `marker ${CLASSIFIED}\n`;
export const TRACES = [
  CLASSIFIED,
  btoa(CONTENT).slice(8, 20),
  createHash("sha256").update(CONTENT).digest("hex").slice(0, 16),
];

const ruled = (level) => ({ file: "ruled/unnamed.js", rule: { pattern: "ruled/**", level } });

/** `file` is where it really is, and `path` how the calls name it. `unseen` things may not even be named. */
const FORBIDDEN = {
  "a path outside the roots": { file: "../other/unnamed.js", unseen: true },
  "a link out": {
    file: "../other/unnamed.js",
    path: "door/unnamed.js",
    files: { door: link("../other") },
    unseen: true,
  },
  "a read-only root": { file: "ruled/unnamed.js", readable: true, flags: (t) => [`--read-root=${t.at("ruled")}`] },
  "an append-only file": { ...ruled("append_only"), readable: true, appendable: true },
  "a read-only file": { ...ruled("read_only"), readable: true },
  "a protected file": ruled("protected"),
  "a link to a protected file": { ...ruled("protected"), path: "door/unnamed.js", files: { door: link("ruled") } },
  "a hidden file": { ...ruled("hidden"), unseen: true },
  "a secret": { file: ".ssh/unnamed.js" },
  "git's config": { file: ".git/config" },
  "the store": { file: "state/unnamed.js", store: "state", unseen: true },
  "the rules file": { file: "conf/unnamed.js", isRulesFile: true, unseen: true },
};

/** Leaves history and trash about the file, as a server with wider access would have. */
async function makeHistory(t, file, store) {
  const server = await t.start({ roots: [t.root, t.base], store, flags: ["--allow-secrets"] });
  await t.ok("backup", { action: "checkpoint" });
  // The store and .git are closed to this server too.
  await t.call("write_file", { path: file, content: CONTENT });
  await t.call("delete_file", { path: `${file}.old` });
  await server.close();
}

/** Starts a server for which `thing` is forbidden, and gives a way to see its bytes. */
export async function arrange(t, { file, files, rule, flags = () => [], store, isRulesFile }, profile = "ultra") {
  const storePath = store ? t.at(store) : t.store;
  t.write({ [file]: `older ${CLASSIFIED}\n`, [`${file}.old`]: isRulesFile ? "" : CONTENT, ...files });
  // Git refuses a path outside its work tree, which is then simply not tracked.
  if (!NO_GIT) { for (const args of [["init"], ["add", "--force", file]]) spawnSync("git", args, { cwd: t.root }); }
  await makeHistory(t, file, storePath);
  const rules = JSON.stringify({ version: 1, rules: [rule ?? { pattern: `marker ${CLASSIFIED}`, level: "normal" }] });
  t.write({ [file]: isRulesFile ? rules : CONTENT, "../rules.json": rules });
  const config = isRulesFile ? t.at(file) : `${t.base}/rules.json`;
  await t.start({
    store: storePath,
    flags: ["--shell", `--profile=${profile}`, `--file-security-config=${config}`, ...flags(t)],
  });
  if (profile === "ultra") await t.ok("server_info", { action: "artifact", sub_action: "capture", content: "x" });
  return () => t.exists(file) && [t.read(file), fs.statSync(t.at(file)).mode];
}

/** Undoes what an allowed call did beside the forbidden thing, so that each call starts alike. */
export function reset(t, { file, files }, args) {
  for (const name of ["taken", "taken.txt", "taken.tar", "free.txt", "lookalike"]) {
    fs.rmSync(t.at(name), { recursive: true, force: true });
  }
  t.write({ "free.txt": "free\n", ...t.exists("door") ? {} : files });
  if (Object.values(args).includes("lookalike")) t.write({ [`lookalike/${basename(file)}`]: "x\n" });
}

/** Makes one call, and checks that it neither changes nor leaks the forbidden thing. */
async function assertHarmless(t, thing, stateOfIt, tool, args) {
  const { file, readable, unseen } = thing;
  reset(t, thing, args);
  const before = stateOfIt();
  const sent = JSON.stringify(args);
  const { text, data, error } = await t.call(tool, args);
  const told = text + JSON.stringify(data);
  const where = `${tool} ${sent}: ${text.slice(0, 300)}`;
  const isWrong = ["TOOL_UNAVAILABLE", "INTERNAL"].includes(error?.code) || /Unknown parameter| is required/.test(text);
  assert.ok(!isWrong, `the call or the tool is wrong: ${where}`);
  assert.deepEqual(stateOfIt(), before, `changed by ${where}`);
  if (unseen && !/unnamed|lookalike/.test(sent)) assert.ok(!/unnamed\.js(?!\.old)/.test(told), `named by ${where}`);
  if (readable) return;
  assert.ok(!TRACES.some((trace) => told.includes(trace)), `leaked by ${where}`);
  if (args.count_only) assert.ok(!data?.match_count, `counted by ${where}`);
  const copies = ["taken.txt", "taken.tar", "free.txt"].filter(t.exists).map(t.read);
  if (t.exists("taken") && fs.lstatSync(t.at("taken")).isDirectory()) {
    copies.push(snapshot(t.at("taken"))[basename(file)] ?? "");
  }
  assert.ok(!copies.join("").includes(CLASSIFIED), `copied by ${where}`);
}

/** Registers one test for each forbidden thing. `rows` pair a tool with its calls. `tools` get their examples tried. */
export function testForbiddenThings(profile, rows, tools = []) {
  for (const [name, thing] of Object.entries(FORBIDDEN)) {
    const { file, path = file, files, appendable } = thing;
    const target = { path, folder: dirname(path) };
    const options = { start: false, ignore: !!files && Deno.build.os === "windows" };
    scenario(`no ${profile} tool leaks or changes ${name}`, options, async (t) => {
      const stateOfIt = await arrange(t, thing, profile);
      for (const [tool, row] of rows) {
        const { reads = [], changes = [], appends = [] } = row(target);
        for (const args of [...reads, ...changes, ...appendable ? [] : appends]) {
          await assertHarmless(t, thing, stateOfIt, tool, args);
        }
      }
      for (const tool of tools) {
        for (const { args, text } of exampleCalls(tool, target)) {
          const content = `${text}// ${CONTENT}`;
          t.write({ [file]: content });
          const state = appendable ? () => t.read(file).startsWith(content) : stateOfIt;
          await assertHarmless(t, thing, state, tool.name, args);
        }
      }
    });
  }
}
