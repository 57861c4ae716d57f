import assert from "node:assert/strict";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { Server } from "../support/server.ts";

const options = { files: { "a.txt": "one\n", "b.sql": "x", "docs/c.txt": "c" }, start: false };
const config = (t, client, ...args) => runProgram(["config", `--client=${client}`, ...args], { cwd: t.root });
const REFERENCE = "@modelcontextprotocol/server-filesystem";

function swap(t, client, name, text, ...args) {
  t.write({ [name]: text });
  const result = config(t, client, "--from", name, ...args);
  t.holds(name, text);
  return result;
}

scenario("a printed snippet starts a working server from another folder", options, async (t) => {
  const { stdout } = config(t, "cursor", ".", "--deny", "*.sql", "--read-root=docs", "--backup-dir", "../store");
  const { command, args } = JSON.parse(stdout).mcpServers.fencefs;
  assert.ok(args.includes(`--backup-dir=${t.store}`));
  t.server = await Server.start(args, { command: [command], cwd: t.outside });
  try {
    await t.ok("write_file", { path: "a.txt", content: "two\n" });
    t.holds("a.txt", "two\n");
    await t.refused("backup", { action: "purge_trash" }, "NOT_ALLOWED");
    await t.refused("read_file", { path: "b.sql" }, "NOT_ALLOWED");
    await t.refused("write_file", { path: "docs/c.txt", content: "" }, "NOT_ALLOWED");
  } finally {
    await t.server.close();
  }
});

scenario("a snippet has --keep-history once, unless it is turned off", options, (t) => {
  const printed = (...given) =>
    JSON.parse(config(t, "cursor", ...given).stdout).mcpServers.fencefs.args.filter((word) => /keep-h/.test(word));
  assert.deepEqual(printed(), ["--keep-history"]);
  assert.deepEqual(printed("--keep-history"), ["--keep-history"]);
  assert.deepEqual(printed("--keep-history=false"), ["--keep-history=false"]);
});

scenario("each client gets its own format, place and output", options, (t) => {
  for (
    const [client, key, place, wantsText] of [
      ["claude-desktop", "mcpServers", "claude_desktop_config.json", false],
      ["claude-code", "mcpServers", ".mcp.json", true],
      ["cursor", "mcpServers", ".cursor/mcp.json", false],
      ["vscode", "servers", ".vscode/mcp.json", true],
      ["codex", "mcp_servers", ".codex/config.toml", true],
      ["gemini", "mcpServers", ".gemini/settings.json", false],
    ]
  ) {
    const { stdout, stderr } = config(t, client);
    const { args } = (client === "codex" ? parseToml : JSON.parse)(stdout)[key].fencefs;
    assert.deepEqual([args.at(-1), args.includes("--output=text")], [t.root, wantsText], client);
    assert.ok(stderr.includes(place), stderr);
  }
  t.unchanged();
});

scenario("--wsl starts the Linux build through wsl.exe", { ...options, ignore: Deno.build.os !== "linux" }, (t) => {
  const { stdout, stderr } = config(t, "claude-desktop", "--wsl", "Ubuntu");
  const { command, args } = JSON.parse(stdout).mcpServers.fencefs;
  assert.deepEqual([command, ...args.slice(0, 3)], ["wsl.exe", "-d", "Ubuntu", "--exec"]);
  assert.match(stderr, /%APPDATA%/);
});

scenario("--from swaps the server in JSONC and keeps every other byte", options, (t) => {
  const file = (command, args) =>
    `\ufeff{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"git": { "command": "uvx", "args": ["/code/filesystem-ultra"] },\r\n` +
    `\t\t"fs": { "args": ${args}, "command": ${command}, "env": { "A": "1" }, },\r\n\t},\r\n}`;
  const old = file('"cmd"', `["/c", "npx", "-y", "${REFERENCE}@latest", "\${workspaceFolder}", "/b c"]`);
  const { stdout } = swap(t, "vscode", "mcp.json", old);
  const { command, args } = parseJsonc(stdout.slice(1)).servers.fs;
  assert.deepEqual(args.slice(-4), ["--output=text", "--profile=reference", "${workspaceFolder}", "/b c"]);
  assert.equal(stdout, file(JSON.stringify(command), `[${args.map((word) => JSON.stringify(word)).join(", ")}]`));
});

scenario("--from swaps the servers in TOML, and points out a flag that is refused", options, (t) => {
  const head = `# command = "x"\n[mcp_servers]\nbare = { command = "mcp-server-filesystem" }\n` +
    `[mcp_servers.git]\ncommand = "uvx"\nargs = ["git"]\n[mcp_servers."my fs"]\n`;
  const tail = ` # kept\nstartup_timeout_sec = 30\n`;
  const old =
    `${head}command = 'C:\\bin\\filesystem-ultra-v4.exe'\nargs = [\n  "--hooks-enabled",\n  '/a]b',\n]${tail}`;
  const { stdout, stderr } = swap(t, "codex", "config.toml", old, "--readonly");
  const { bare, git, "my fs": ours } = parseToml(stdout).mcp_servers;
  assert.deepEqual(ours.args.slice(-3), ["--hooks-enabled", "/a]b", "--readonly"]);
  assert.deepEqual([bare.command, bare.args.at(-1), git.command], [ours.command, "--readonly", "uvx"]);
  assert.ok(stdout.startsWith('# command = "x"\n') && stdout.endsWith(tail));
  assert.match(stderr, /--hooks-enabled: Hooks are never run/);
});

scenario("--from turns a container's mounts into roots of the same access", options, (t) => {
  const args = [
    "run",
    "--mount",
    "type=bind,src=/a,dst=/projects/a",
    "-v",
    "/b:/projects/b:ro",
    "mcp/filesystem",
    "/p",
  ];
  const old = JSON.stringify({ projects: { x: { mcpServers: { fs: { command: "docker", args } } } } });
  const { fs } = JSON.parse(swap(t, "claude-code", "c.json", old).stdout).projects.x.mcpServers;
  assert.deepEqual(fs.args.slice(-2), ["/a", "--read-root=/b"]);
});

scenario("config prints nothing for input that it cannot use", options, (t) => {
  const starting = (command, ...args) => JSON.stringify({ mcpServers: { fs: { command, args } } });
  for (
    const [{ status, stdout, stderr }, reason] of [
      [config(t, "cursr"), /Did you mean cursor/],
      [config(t, "cursor", "--from=missing.json"), /cannot be read/],
      [swap(t, "cursor", "c.json", "{\n,"), /line 2/],
      [swap(t, "cursor", "c.json", starting("uvx", "git")), /starts neither/],
      [swap(t, "cursor", "c.json", starting("sh", "-c", `npx ${REFERENCE} /a`)), /hides its folders/],
      [swap(t, "cursor", "c.json", starting("wsl.exe", "npx", REFERENCE, "/a")), /--wsl DISTRO/],
    ]
  ) {
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, reason);
  }
});
