// Runs the `console` blocks of every page, and compares what they print with what the page shows.
// docs/internals/testing.md says how to write one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { Scene } from "../support/scenario.ts";
import { PROJECT, serverCommand } from "../support/server.ts";
import { PAGES, read } from "./pages.ts";

const SHOWN_HOME = "/home/me";
const END_OF_COMMAND = "\x1e";
/** What differs from run to run: times, and the ids of trash entries. */
const VARYING = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\bsd-[0-9a-f]+/g;

/** Each `$` line of a page's `console` blocks, with the output below it. */
function transcriptOf(page) {
  const blocks = read(page).match(/(?<=^```console\n).*?(?=^```$)/gms) ?? [];
  return blocks.flatMap((block) => block.split(/^\$ /m).slice(1)).map((text) => {
    const [command, ...lines] = text.split("\n");
    return { command, shown: lines.join("\n") };
  });
}

/** Runs the commands in one shell, in a copy of the sample project. Gives each one's stdout and stderr together. */
function run(commands, home) {
  const [bin, shop] = [path.join(home, "bin"), path.join(home, "shop")];
  const words = serverCommand().map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  fs.mkdirSync(bin);
  fs.writeFileSync(path.join(bin, "fencefs"), `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  fs.cpSync(`${PROJECT}docs/guide/shop`, shop, { recursive: true });
  const { PATH, DENO_DIR = `${Deno.env.get("HOME")}/.cache/deno` } = Deno.env.toObject();
  const env = { ...Deno.env.toObject(), DENO_DIR, HOME: home, XDG_STATE_HOME: "", PATH: `${bin}:${PATH}` };
  const script = ["exec 2>&1", ...commands.map((command) => `${command}\nprintf '${END_OF_COMMAND}'`)].join("\n");
  const { stdout } = spawnSync("sh", ["-c", script], { cwd: shop, env, encoding: "utf8", timeout: 120_000 });
  return stdout.replaceAll(home, SHOWN_HOME).split(END_OF_COMMAND);
}

const comparable = (text) => text.replace(VARYING, "?").replace(/[ \r]+$/gm, "").trimEnd() + "\n";

/** A line of three dots stands for any number of lines. */
function fits(shown, printed) {
  const pattern = comparable(shown).split(/^\.\.\.\n/m).map(RegExp.escape).join("(?:.*\n)*");
  return new RegExp(`^${pattern}$`).test(comparable(printed));
}

for (const page of PAGES) {
  const transcript = transcriptOf(page);
  if (transcript.length === 0) continue;
  // The pages show Linux's paths.
  Deno.test(`the commands in ${page} print what it shows`, { ignore: Deno.build.os !== "linux" }, async () => {
    await using scene = new Scene();
    const outputs = run(transcript.map(({ command }) => command), scene.root);
    const wrong = transcript.flatMap(({ command, shown }, index) => {
      const printed = outputs[index] ?? "(the shell ended before this command)";
      return fits(shown, printed) ? [] : [`$ ${command}\n${printed}`];
    });
    assert.ok(wrong.length === 0, `These commands print something else:\n${wrong.join("")}`);
  });
}

Deno.test("the first page of the guide has commands to run", () => {
  assert.ok(transcriptOf("docs/guide/first-steps.md").some(({ command }) => command === "fencefs undo"));
});
