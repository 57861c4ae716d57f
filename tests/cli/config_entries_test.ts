// What a printed entry needs in order to work in a client that passes on little.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { parse as parseToml } from "smol-toml";
import { defaultStore } from "../../src/fence/store_location.ts";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";

const options = { start: false };
const config = (t, client, args, env) =>
  runProgram(["config", `--client=${client}`, ...args], { cwd: t.root, env: { ...Deno.env.toObject(), ...env } });

scenario("an entry names the store, and passes on tokens without printing them", options, (t) => {
  const env = { GITLAB_TOKEN: "made-up-token", GITLAB_HOST: "git.example", XDG_STATE_HOME: t.base };
  const print = (client) => {
    const printed = config(t, client, ["--issues"], env);
    assert.ok(!(printed.stdout + printed.stderr).includes(env.GITLAB_TOKEN));
    return printed;
  };
  const codex = parseToml(print("codex").stdout).mcp_servers.fencefs;
  assert.ok(codex.env_vars.includes("GITLAB_TOKEN"));
  assert.equal(codex.env.GITLAB_HOST, "git.example");
  const store = codex.args.find((word) => word.startsWith("--backup-dir="));
  assert.ok(Deno.build.os === "linux" ? store === `--backup-dir=${t.base}/fencefs` : store);

  assert.equal(JSON.parse(print("gemini").stdout).mcpServers.fencefs.env.GITLAB_TOKEN, "${GITLAB_TOKEN}");
  const { type, command, environment } = JSON.parse(print("opencode").stdout).mcp.fencefs;
  assert.deepEqual([type, command.at(-1), environment.GITLAB_TOKEN], ["local", t.root, "{env:GITLAB_TOKEN}"]);
  assert.match(print("claude-desktop").stderr, /cannot pass on .*GITLAB_TOKEN/);
});

scenario("an entry holds only variables that its client expands", options, (t) => {
  assert.match(config(t, "cursor", ["${workspaceFolder}"]).stdout, /"\$\{workspaceFolder\}"/);
  assert.match(config(t, "claude-code", ["${workspaceFolder}"]).stderr, /does not expand/);
  const { stdout } = config(t, "codex", ["${PROJECTS}/shop"], { PROJECTS: t.root });
  assert.equal(parseToml(stdout).mcp_servers.fencefs.args.at(-1), t.at("shop"));
});

scenario("--from swaps the server in opencode's list of words", options, (t) => {
  const command = ["npx", "-y", "@modelcontextprotocol/server-filesystem", "/a"];
  t.write({ "opencode.json": JSON.stringify({ mcp: { fs: { type: "local", command } } }) });
  const { fs: entry } = JSON.parse(config(t, "opencode", ["--from=opencode.json"]).stdout).mcp;
  assert.deepEqual([Object.keys(entry), entry.command.slice(-2)], [["type", "command"], ["--profile=reference", "/a"]]);
});

const bundle = serverCommand().find((word) => word.endsWith("fencefs.js"));

scenario("a copy in the cache of npx is started through npx", { ...options, ignore: !bundle, posix: "npx" }, (t) => {
  t.write({ "_npx/1a/package.json": '{"dependencies":{"fencefs":"file:../../fencefs.tgz"}}' });
  const copy = t.at("_npx/1a/node_modules/fencefs/dist");
  fs.cpSync(path.dirname(bundle), copy, { recursive: true });
  const args = [...serverCommand().slice(1, -1), `${copy}/fencefs.js`, "config", "--client=cursor", t.root];
  const printed = new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args }).outputSync().stdout);
  const entry = JSON.parse(printed).mcpServers.fencefs;
  assert.ok(!printed.includes("_npx") && entry.command.endsWith("/npx"), printed);
  assert.deepEqual(entry.args.slice(0, 4), ["--yes", "--package", `file:${t.at("fencefs.tgz")}`, "fencefs"]);
});

scenario("on Windows the store is outside AppData, unless one is there already", options, (t) => {
  const env = { LOCALAPPDATA: t.at("Local") };
  const packaged = "Local/Packages/Claude_abc/LocalCache";
  const store = () => defaultStore({ os: "windows", home: t.root }, (name) => env[name]);
  assert.equal(store(), t.at(".fencefs"));
  t.write({ [`${packaged}/Local/fencefs/lock`]: "" });
  assert.equal(store(), t.at(`${packaged}/Local/fencefs`));
  t.write({ "Local/fencefs/lock": "" });
  assert.equal(store(), t.at("Local/fencefs"));

  if (Deno.build.os === "darwin") return;
  const { stderr } = config(t, "claude-desktop", Deno.build.os === "linux" ? ["--wsl=Ubuntu"] : [], env);
  assert.ok(stderr.includes(t.at(`${packaged}/Roaming/Claude/claude_desktop_config.json`)), stderr);
});
