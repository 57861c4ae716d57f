import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { Server, serverCommand } from "../support/server.ts";

const options = { start: false, files: { "a.txt": "needle\n", "closed/c.txt": "needle\n" } };

scenario("the audit command shows who read what, and what was refused", options, async (t) => {
  const env = { ...Deno.env.toObject(), FENCEFS_LOG_DIR: path.join(t.base, "logs") };
  await t.start({ env, flags: ["--deny=closed/"] });
  await t.ok("search_files", { pattern: "needle", include_content: true });
  await t.refused("read_file", { path: "closed/c.txt" }, "NOT_ALLOWED");
  const audit = (...flags) => runProgram(["audit", ...flags], { env, cwd: t.root }).stdout;
  const [search, ...rest] = JSON.parse(audit("--json", "--path=a.txt", "--since=1h"));
  const expected = { user: os.userInfo().username, client: "fencefs-tests", root: t.root, read: ["a.txt"] };
  assert.deepEqual([search, rest], [{ ...search, ...expected }, []]);
  assert.match(audit("--refused"), /^.* read_file {2}refused \w+ {2}closed\/c\.txt {2}in .*\n$/);
});

// Another user cannot run the source, whose packages are in this one's cache.
const canChangeUser = !serverCommand().at(-1).endsWith(".ts") && Deno.build.os === "linux" && Deno.uid() === 0 &&
  spawnSync("setpriv", ["--version"]).status === 0;

scenario(
  "two users share a project and a log folder, but no history",
  { ...options, ignore: !canChangeUser },
  async (t) => {
    const [program, ...words] = serverCommand();
    const script = words.at(-1);
    // The checkout may be in a folder that only root can enter.
    const copy = (
      from,
      name,
    ) => (fs.cpSync(from, path.join(t.base, name), { recursive: true }), path.join(t.base, name));
    const bundle = script?.endsWith(".js") && path.join(copy(path.dirname(script), "dist"), path.basename(script));
    const isOpen = spawnSync("setpriv", ["--reuid=61001", "test", "-x", program]).status === 0;
    const ours = [
      isOpen ? program : copy(fs.realpathSync(program), "program"),
      ...bundle ? [...words.slice(0, -1), bundle] : words,
    ];
    const [logs, users] = [path.join(t.base, "logs"), [61001, 61002]];
    const as = (uid, command) => ["setpriv", `--reuid=${uid}`, `--regid=${uid}`, "--groups=61000", ...command];
    const home = (uid) => path.join(t.base, `home${uid}`);
    const envOf = (uid) => ({
      PATH: Deno.env.get("PATH"),
      HOME: home(uid),
      DENO_DIR: home(uid),
      USER: `user${uid}`,
      FENCEFS_LOG_DIR: logs,
      FENCEFS_BACKUP_DIR: `${home(uid)}/store`,
    });
    const run = (uid, command, env) => {
      const [first, ...rest] = as(uid, command);
      return spawnSync(first, rest, { env: { ...envOf(uid), ...env }, cwd: t.root, encoding: "utf8", input: "" });
    };
    const makeFolder = (folder, uid, mode) => {
      fs.mkdirSync(folder, { recursive: true });
      fs.chownSync(folder, uid, 61000);
      fs.chmodSync(folder, mode);
    };
    spawnSync("chmod", ["-R", "a+rX", t.base]);
    for (const folder of [logs, t.root]) makeFolder(folder, 0, 0o3770);
    for (const uid of users) {
      for (const folder of [home(uid), `${home(uid)}/store`]) makeFolder(folder, uid, 0o755);
      fs.writeFileSync(`${home(uid)}/store/note`, "An open folder that is not empty keeps its mode.");
    }
    const start = (uid) => Server.start([t.root], { command: as(uid, ours), env: envOf(uid), cwd: t.root });
    const servers = await Promise.all(users.map(start));
    try {
      await Promise.all(
        servers.map((server, at) => server.ok("write_file", { path: `by${at}.txt`, content: "private" })),
      );
      assert.doesNotMatch((await servers[1].ok("backup", { action: "list" })).text, /by0/);
      for (const [owner, reader] of [users, users.toReversed()]) {
        const readable = run(reader, ["find", `${home(owner)}/store`, "-mindepth", "1", "-readable"]).stdout;
        assert.equal(readable, `${home(owner)}/store/note\n`);
      }
    } finally {
      await Promise.all(servers.map((server) => server.close()));
    }
    const lines = JSON.parse(run(users[0], [...ours, "audit", "--json"]).stdout);
    const writes = lines.filter(({ tool }) => tool === "write_file").map(({ user, paths }) => `${user} ${paths}`);
    assert.deepEqual(writes.sort(), ["user61001 by0.txt", "user61002 by1.txt"]);

    fs.chmodSync(`${home(users[0])}/store`, 0o777);
    const borrowed = { FENCEFS_BACKUP_DIR: `${home(users[0])}/store` };
    const { stdout } = run(users[1], [...ours, "doctor", "--disable-tools=git"], borrowed);
    assert.match(stdout, /^broken +store .*another user's store/m);
    assert.match(stdout, /^ok +log /m);
    assert.match(stdout, /--disable-tools turns off git$/m);
  },
);
