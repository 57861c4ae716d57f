// The compile step, on a stand-in for Deno's base runtime. What it writes is not fencefs, and is never run.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { fetchPackage, npmCache } from "../../scripts/fetch_package.ts";
import { WORKERS } from "../../src/base/program.ts";
import { MODULES, packedName } from "../../src/broker/assets/grammars/modules.ts";
import { BUILDS, PACKAGE_VERSION } from "../../src/broker/ripgrep/builds.ts";
import { scenario } from "../support/scenario.ts";
import { CAN_CUT_NETWORK, COMPILE, mustRun, run } from "./support.ts";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const options = { start: false, posix: "POSIX paths" };

/** Deno patches the base runtime, so it must be a program in the target's format. Its ripgrep is one. */
async function standIn(target) {
  const build = BUILDS.get(target);
  return path.join(await fetchPackage(`${build.npmPackage}@${PACKAGE_VERSION}`), "bin", build.file);
}

for (const [target, ripgrep] of BUILDS) {
  scenario(`compile embeds every part for ${target}, with sums, licences and an extension`, options, async (t) => {
    mustRun([...COMPILE, "--target", target, "--out", t.root], { env: { DENORT_BIN: await standIn(target) } });
    const suffix = target.includes("windows") ? ".exe" : "";
    const names = [`fencefs-${target}${suffix}`, `fencefs-${target}.mcpb`, "THIRD_PARTY_LICENSES.txt"];
    assert.deepEqual(fs.readdirSync(t.root).sort(), [...names, "SHA256SUMS"].sort());
    const sum = (name) => sha256(fs.readFileSync(t.at(name)));
    t.holds("SHA256SUMS", names.map((name) => `${sum(name)}  ${name}\n`).join(""));

    const binary = fs.readFileSync(t.at(names[0]), "latin1");
    const captured = (pattern) => [...binary.matchAll(pattern)].map((match) => match[1]);
    const embedded = new Set(captured(/"File":\{"n":"([^"]+)"/g));
    const chunks = captured(/"\.\/([\w.-]+-[A-Z0-9]{8}\.js)"/g);
    assert.ok(chunks.length > 0);
    const workers = Object.keys(WORKERS).map((name) => `${name}.js`);
    const needed = [...workers, ...chunks, ...Object.keys(MODULES).map(packedName), ripgrep.file];
    assert.deepEqual(needed.filter((file) => !embedded.has(file)), []);
    const flags = [
      '"allow_ffi":[]',
      '"prompt":false',
      '"worker-options"',
      '"raw_imports":true',
      '"code_cache_key":null',
    ];
    for (const flag of flags) assert.ok(binary.includes(flag), flag);

    for (const part of ["Deno", "ripgrep", "zod", "just-bash", "re2js", "tree-sitter-go", "web-tree-sitter"]) {
      assert.match(t.read(names[2]), new RegExp(`^=+\n${part} `, "m"));
    }
    assert.doesNotMatch(t.read(names[2]), /^fast-check /m);

    const extension = unzipSync(fs.readFileSync(t.at(names[1])));
    const { server, user_config } = JSON.parse(strFromU8(extension["manifest.json"]));
    const { command, args } = server.mcp_config;
    assert.deepEqual([command, ...args].slice(suffix ? 0 : 3), [
      `\${__dirname}/server/fencefs${suffix}`,
      ...Object.keys(user_config).map((key) => `\${user_config.${key}}`),
    ]);
    assert.equal(sha256(extension[server.entry_point]), sum(names[0]));
  });
}

scenario("--jail bakes in its folders and the store, and nothing else", options, async (t) => {
  const jail = ["--jail", t.at("a b"), t.at("c"), "--backup-dir", t.store];
  mustRun([...COMPILE, "--out", t.root, ...jail], { env: { DENORT_BIN: await standIn(Deno.build.target) } });
  const { allow_import: _overruled, ...baked } = JSON.parse(
    t.read(`fencefs-jailed-${Deno.build.target}`).match(/"permissions":(\{.*?\})/)[1],
  );
  assert.deepEqual(baked.deny_import, [], "an empty list denies every host");
  const granted = Object.entries(baked).filter(([name, value]) => name.startsWith("allow_") && value);
  const paths = [t.at("a b"), t.at("c"), t.store];
  assert.deepEqual(Object.fromEntries(granted), { allow_read: paths, allow_write: paths, allow_env: [] });
});

scenario("without the base runtime compile says how to supply it (needs unshare -n)", {
  ...options,
  ignore: !CAN_CUT_NETWORK,
}, async (t) => {
  // A cache with the packages, but no runtime.
  const env = { DENO_DIR: path.join(t.base, "cache") };
  fs.mkdirSync(env.DENO_DIR);
  fs.symlinkSync(await npmCache(), path.join(env.DENO_DIR, "npm"));
  const offline = ["unshare", "-n", "env", "-u", "DENORT_BIN"];
  const { status, stderr } = run([...offline, ...COMPILE, "--all", "--out", t.at("out")], { env });
  assert.equal(status, 1);
  assert.match(stderr, /set DENORT_BIN.*Deno's cache/s);
  t.unchanged();
});

scenario("compile refuses bad arguments and writes nothing", options, (t) => {
  const windows = ["--target", "x86_64-pc-windows-msvc"];
  for (
    const [args, complaint] of [
      [["--target", "aarch64-linux-android"], /is not a target/],
      [["--all", ...windows], /not both/],
      [["--all"], /runtime of one target/],
      [["work"], /Put --jail before work/],
      [["--jail", "/one,/two"], /no comma/],
      [["--jail="], /empty name/],
      [[...windows, "--jail", "C:\\work"], /--backup-dir: its place/],
      [[...windows, "--jail", "/srv", "--backup-dir", "C:\\store"], /\/srv is not an absolute path/],
    ]
  ) {
    const { status, stderr } = run([...COMPILE, "--out", t.at("out"), ...args], { env: { DENORT_BIN: "unused" } });
    assert.equal(status, 2, stderr);
    assert.match(stderr, complaint);
  }
  t.unchanged();
});
