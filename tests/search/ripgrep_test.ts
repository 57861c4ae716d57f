// The ripgrep that ships with the program. tests/fence/candidate_files_test.ts checks which files it names.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { BUILDS, readVerified } from "../../src/broker/ripgrep/builds.ts";
import { FILES_WITHOUT_RIPGREP } from "../../src/search/shortlist.ts";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";

const build = BUILDS.get(Deno.build.target);
const bundle = serverCommand().find((word) => word.endsWith("fencefs.js"));
const hay = Array.from({ length: FILES_WITHOUT_RIPGREP + 1 }, (_, index) => [`hay/${index}.txt`, "hay\n"]);
const files = { ...Object.fromEntries(hay), "z/hit.txt": "a needle\n" };
// These look into a bundle's folder, and stand a shell script in for ripgrep.
const bundled = { files, start: false, ignore: !bundle || Deno.build.os === "windows" };

const copies = ({ store }) =>
  fs.readdirSync(store).filter((name) => name.endsWith(`-${build.file}`)).map((name) => path.join(store, name));
/** If it were run, it would leave a file outside the root, which fails the scenario. */
const impostor = (scene) => `#!/bin/sh\necho ran > '${scene.outside}/ran'\nexit 1\n`;

async function findsTheNeedle(scene) {
  const { data } = await scene.ok("search_files", { path: ".", pattern: "needle", include_content: true });
  assert.deepEqual(data.matches.map((match) => match.path), ["z/hit.txt"]);
}

/** Starts a copy of the bundle that lies in a writable root, after `alter` has had its ripgrep. */
async function startAltered(scene, alter) {
  const folder = path.join(scene.base, "program");
  fs.cpSync(path.dirname(bundle), folder, { recursive: true });
  alter(path.join(folder, build.file));
  const command = serverCommand().map((word) => word === bundle ? path.join(folder, "fencefs.js") : word);
  await scene.start({ command, roots: [scene.root, folder] });
}

// Only Linux counts the page faults of the children that a process has waited for.
scenario("the bundle runs ripgrep, at the first large search and not before", {
  ...bundled,
  ignore: bundled.ignore || Deno.build.os !== "linux",
}, async (scene) => {
  const { transport } = await scene.start();
  const childFaults = () => Number(fs.readFileSync(`/proc/${transport.pid}/stat`, "utf8").split(") ")[1].split(" ")[8]);
  await scene.ok("read_file", { path: "z/hit.txt" });
  assert.deepEqual(copies(scene), []);
  const before = childFaults();
  await findsTheNeedle(scene);
  assert.ok(childFaults() > before);
});

scenario("a ripgrep that lost its executable bit is still used", bundled, async (scene) => {
  await startAltered(scene, (file) => fs.chmodSync(file, 0o644));
  await findsTheNeedle(scene);
  assert.equal(fs.statSync(copies(scene)[0]).mode & 0o777, 0o700);
});

scenario("a tampered ripgrep is not run, and search still works", bundled, async (scene) => {
  await startAltered(scene, (file) => fs.writeFileSync(file, impostor(scene)));
  await findsTheNeedle(scene);
  assert.deepEqual(copies(scene), []);
});

scenario("a copy that changes in the store is replaced before the next run", bundled, async (scene) => {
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
