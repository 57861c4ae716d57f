// The ripgrep that ships with the program. tests/broker/candidate_files_test.ts checks which files it names.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fetchRipgrep } from "../../scripts/fetch_ripgrep.ts";
import { BUILDS, readVerified } from "../../src/broker/ripgrep/builds.ts";
import { FILES_WITHOUT_RIPGREP } from "../../src/search/content/candidates.ts";
import { scenario } from "../support/scenario.ts";
import { serverBinary, serverCommand } from "../support/server.ts";

const build = BUILDS.get(Deno.build.target);
const bundle = serverCommand().find((word) => word.endsWith("fencefs.js"));
const binary = serverBinary();
const hay = Array.from({ length: FILES_WITHOUT_RIPGREP + 1 }, (_, index) => [`hay/${index}.txt`, "hay\n"]);
const files = { ...Object.fromEntries(hay), "z/hit.txt": "a needle\n" };
// The source ships no ripgrep, and these stand a shell script in for it.
const shipped = { files, start: false, ignore: !(bundle || binary) || Deno.build.os === "windows" };

const copies = ({ store }) =>
  fs.readdirSync(store).filter((name) => name.endsWith(`-${build.file}`)).map((name) => path.join(store, name));
/** If it were run, it would leave a file outside the root, which fails the scenario. */
const impostor = (scene) => `#!/bin/sh\necho ran > '${scene.outside}/ran'\nexit 1\n`;

async function findsTheNeedle(scene) {
  const { data } = await scene.ok("search_files", { path: ".", pattern: "needle", include_content: true });
  assert.deepEqual(data.matches.map((match) => match.path), ["z/hit.txt"]);
}

/** Starts a copy of the program that lies in a writable root, after `alter` has had the file that holds its ripgrep. */
async function startAltered(scene, alter) {
  const folder = path.join(scene.base, "program");
  const copy = path.join(folder, path.basename(bundle ?? binary));
  if (bundle) fs.cpSync(path.dirname(bundle), folder, { recursive: true });
  else fs.cpSync(binary, copy);
  await alter(bundle ? path.join(folder, build.file) : copy);
  const command = serverCommand().map((word) => word === (bundle ?? binary) ? copy : word);
  await scene.start({ command, roots: [scene.root, folder] });
}

/** Writes `text` over the start of the ripgrep that `file` is, or has embedded. */
async function overwriteRipgrep(file, text) {
  const bytes = fs.readFileSync(file);
  bytes.write(text, bytes.indexOf(await fetchRipgrep(build)));
  fs.writeFileSync(file, bytes);
}

// Only Linux counts the page faults of the children that a process has waited for.
scenario("the program runs ripgrep, at the first large search and not before", {
  ...shipped,
  ignore: shipped.ignore || Deno.build.os !== "linux",
}, async (scene) => {
  const { transport } = await scene.start();
  const childFaults = () => Number(fs.readFileSync(`/proc/${transport.pid}/stat`, "utf8").split(") ")[1].split(" ")[8]);
  await scene.ok("read_file", { path: "z/hit.txt" });
  assert.deepEqual(copies(scene), []);
  const before = childFaults();
  await findsTheNeedle(scene);
  assert.ok(childFaults() > before);
});

scenario("a ripgrep with no executable bit is still used", shipped, async (scene) => {
  // An embedded file never has one.
  await (binary ? scene.start() : startAltered(scene, (file) => fs.chmodSync(file, 0o644)));
  await findsTheNeedle(scene);
  assert.equal(fs.statSync(copies(scene)[0]).mode & 0o777, 0o700);
});

// macOS does not start a binary whose signature no longer fits.
scenario("a tampered ripgrep is not run, and search still works", {
  ...shipped,
  ignore: shipped.ignore || (binary !== undefined && Deno.build.os === "darwin"),
}, async (scene) => {
  await startAltered(scene, (file) => overwriteRipgrep(file, impostor(scene)));
  await findsTheNeedle(scene);
  assert.deepEqual(copies(scene), []);
});

scenario("a copy that changes in the store is replaced before the next run", shipped, async (scene) => {
  await scene.start();
  await findsTheNeedle(scene);
  const [copy] = copies(scene);
  fs.writeFileSync(copy, impostor(scene));
  await findsTheNeedle(scene);
  assert.ok(readVerified(copy, build));
});

scenario("the user's ripgrep configuration is ignored", { files, start: false }, async (scene) => {
  const config = path.join(scene.base, "ripgreprc");
  fs.writeFileSync(config, "--glob=!hit.txt\n");
  await scene.start({ env: { RIPGREP_CONFIG_PATH: config } });
  await findsTheNeedle(scene);
});
