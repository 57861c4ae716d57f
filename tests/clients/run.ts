// Usage: run.ts [flags for `deno test`]. Installs real MCP clients from npm, and tests a bundle with them.
// They run in a network namespace that has only loopback. Linux only; it needs npm, unshare and ip.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { BUNDLE_FLAGS } from "../../src/base/program.ts";
import { PROJECT } from "../support/server.ts";

/** The clients need a newer Node than the project does. */
const PACKAGES = {
  "node": "24.24.0",
  "@anthropic-ai/claude-code": "2.1.358",
  "@google/gemini-cli": "0.72.0",
  "@modelcontextprotocol/inspector": "2.19.0",
  "@openai/codex": "0.177.3",
  "opencode-ai": "1.19.5",
};

const folder = Deno.env.get("FENCEFS_CLIENTS") ?? `${PROJECT}.cache/clients`;
const PATH = `${folder}/node_modules/.bin:${Deno.env.get("PATH")}`;

function mustRun([program, ...args], env = {}) {
  const { status, error } = spawnSync(program, args, { stdio: "inherit", env: { ...Deno.env.toObject(), ...env } });
  if (error) throw error;
  if (status !== 0) Deno.exit(status ?? 1);
}

function isInstalled([name, version]) {
  const manifest = `${folder}/node_modules/${name}/package.json`;
  return fs.existsSync(manifest) && JSON.parse(fs.readFileSync(manifest, "utf8")).version === version;
}

const missing = Object.entries(PACKAGES).filter((entry) => !isInstalled(entry)).map((entry) => entry.join("@"));
// One at a time, so that the new Node installs the others.
for (const name of missing) mustRun(["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", name], { PATH });

const inNamespace = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const bundle = `${PROJECT}.cache/clients-bundle`;
const command = [Deno.execPath(), "run", "-A", ...BUNDLE_FLAGS, `${bundle}/fencefs.js`];
const FENCEFS_COMMAND = Deno.env.get("FENCEFS_COMMAND");
if (!FENCEFS_COMMAND) mustRun([Deno.execPath(), "run", "-A", `${PROJECT}scripts/bundle.ts`, bundle]);
const runs = ["agent_runs.ts", "inspector_runs.ts"].map((name) => `${PROJECT}tests/clients/${name}`);
mustRun([...inNamespace, Deno.execPath(), "test", "-A", "--no-check", ...Deno.args, ...runs], {
  PATH,
  FENCEFS_COMMAND: FENCEFS_COMMAND ?? JSON.stringify(command),
});
