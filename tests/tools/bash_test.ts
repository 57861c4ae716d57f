import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { OUTSIDE_TEXT, scenario } from "../support/scenario.ts";
import { link } from "../support/tree.ts";

const flags = ["--shell"];
const files = { "list.txt": "pear\napple\n", "src/a.ts": "let a;\n", "src/deep/b.ts": "let b;\n" };
const latin1 = (text) => Buffer.from(text, "latin1");

async function passes(t, command, more) {
  const result = await t.ok("bash", { command, ...more });
  assert.equal(result.data.exit_code, 0, `${command}: ${result.text}`);
  return result.data;
}

scenario("bash is listed only with --shell, in any profile", { files }, async (t) => {
  await t.refused("bash", { command: "ls" }, "TOOL_UNAVAILABLE");
  await t.start({ flags: [...flags, "--profile=strict"] });
  assert.equal((await passes(t, "cd deep; ls ../*.ts; cat *", { cwd: "src" })).stdout, "../a.ts\nlet b;\n");
});

scenario("both forms hold stdout, stderr and the exit code", { files, flags }, async (t) => {
  const { text, data } = await t.ok("bash", { command: "echo café; echo oops >&2; cat nope 2>/dev/null; exit 3" });
  assert.deepEqual(data, { status: "ok", stdout: "café\n", stderr: "oops\n", exit_code: 3 });
  assert.equal(text, "café\nstderr:\noops\nexit_code: 3");
});

scenario("a script sees its changes, and they are one step of undo", { files, flags }, async (t) => {
  const command = "mkdir -p out/x; sort list.txt > out/s; echo fig >> out/s; cp -r src out/; mv out/s list.txt; " +
    "rm -r src; rmdir out/x; touch out/new; cat list.txt; find . -type f | sort";
  const stdout = "apple\npear\nfig\n./list.txt\n./out/new\n./out/src/a.ts\n./out/src/deep/b.ts\n";
  const preview = await passes(t, command, { dry_run: true });
  assert.deepEqual([preview.status, preview.stdout], ["simulated", stdout]);
  t.unchanged();
  assert.equal((await passes(t, command)).status, "applied");
  t.holds("list.txt", "apple\npear\nfig\n");
  assert.match((await t.ok("backup", { action: "list_trash" })).text, /src/);
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});

scenario(
  "cp merges into a folder that exists",
  { files: { ...files, "to/deep/b.ts": "old", "to/c": "c" }, flags },
  async (t) => {
    assert.equal((await passes(t, "cp -r src/. to; cat to/a.ts to/deep/b.ts to/c")).stdout, "let a;\nlet b;\nc");
  },
);

scenario("mktemp makes a scratch file in the current folder", { flags }, async (t) => {
  assert.equal((await passes(t, "f=$(mktemp); echo a > $f; cat $f; rm $f")).stdout, "a\n");
  t.unchanged();
});

scenario("a script that fails keeps nothing, and says so", { files, flags }, async (t) => {
  const { data } = await t.ok("bash", { command: "rm list.txt; false" });
  assert.deepEqual([data.status, data.exit_code], ["ok", 1]);
  assert.match(data.note, /none of its changes/);
  t.unchanged();
});

scenario("--readonly runs a script that only reads", { files, flags: [...flags, "--readonly"] }, async (t) => {
  assert.equal((await passes(t, "grep -c p list.txt 2>/dev/null")).stdout, "2\n");
  await t.refused("bash", { command: "rm -f list.txt || true" }, "READONLY");
});

const SAMPLES = {
  binary: Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
  legacy: latin1("caf\xe9 one\r\n"),
  marked: Buffer.from("\ufeffcafé 😀 one\r\n"),
};

scenario("copies keep every byte", { files: SAMPLES, flags }, async (t) => {
  for (const [name, bytes] of Object.entries(SAMPLES)) {
    await passes(t, `cp ${name} a; cat ${name} > b; cat < ${name} | tee c > d; rm -f e; cat ${name} >> e`);
    for (const copy of "abcde") t.holds(copy, bytes);
  }
});

scenario("sed keeps the bytes that it does not change, or is refused", { files: SAMPLES, flags }, async (t) => {
  await passes(t, "sed -i s/one/two/ legacy marked");
  t.holds("legacy", latin1("caf\xe9 two\r\n"));
  t.holds("marked", "\ufeffcafé 😀 two\r\n");
  await t.refused("bash", { command: "sort legacy > sorted" }, "ENCODING");
  await t.refused("bash", { command: "sed -i s/two/ü/ legacy" }, "ENCODING");
  await t.refused("bash", { command: "sed s/two/six/ legacy | cat > copy" }, "ENCODING");
});

scenario("refused reads are explained, and refused changes stop the script", {
  files: { ...files, ".env": "KEY=1", door: link("../outside") },
  flags,
}, async (t) => {
  const { text } = await t.ok("bash", { command: "cat .env; cat door/private.txt; cat ../outside/*; ls .." });
  assert.ok(!text.includes("KEY=1") && !text.includes(OUTSIDE_TEXT.trim()) && !text.includes("store"), text);
  assert.match(text, /SECRET_DENIED[^]*NOT_ALLOWED/);
  for (const change of ["echo x > ../x", "echo x > door/x", "ln -s ../outside out", "rm -rf ."]) {
    await t.refused("bash", { command: `echo > first; ${change}; true` }, "NOT_ALLOWED");
  }
});

scenario("it has no programs and none of the server's variables", { flags }, async (t) => {
  for (const command of ["git status", "deno -V", "curl"]) {
    assert.equal((await t.ok("bash", { command })).data.exit_code, 127);
  }
  assert.equal((await passes(t, "echo $PATH")).stdout, "/usr/bin:/bin\n");
});

scenario(
  "long output is cut, and the exit code survives",
  { flags: [...flags, "--max-response-size=4KB"] },
  async (t) => {
    const { text, data } = await t.ok("bash", { command: "seq 9000 | tee n; echo late >&2" });
    assert.ok(data.truncated && data.stdout.startsWith("1\n2\n") && data.stderr === "late\n");
    assert.match(text, /exit_code: 0[^]*left out[^]*backup_id/);
  },
);

scenario("a script that does not end is stopped, and keeps nothing", { files, flags }, async (t) => {
  await t.refused("bash", { command: "rm list.txt; sleep 600" }, "TIMEOUT");
  await t.refused("bash", { command: "awk 'BEGIN { for (;;) for (i = 0; i < 90000; i++) n++ }'" }, "TIMEOUT");
  const { error, data } = await t.call("bash", { command: "rm list.txt; while :; do :; done" });
  assert.ok(error?.code === "TIMEOUT" || data.exit_code === 126);
  t.unchanged();
});

scenario("a script's change is made from files as they are at the commit", { files, flags }, async (t) => {
  await passes(t, "echo made > first.txt");
  const script = passes(t, "fruit=$(cat list.txt); sleep 1.5; echo $fruit > out.txt");
  await new Promise((resolve) => setTimeout(resolve, 400));
  t.write({ "list.txt": "plum\n" });
  await script;
  assert.equal(t.read("out.txt"), "plum\n");
});

scenario("a script that goes on after a command hit a limit keeps nothing", { files, flags }, async (t) => {
  const { data } = await t.ok("bash", { command: "rm list.txt; awk 'BEGIN { for (;;); }' 2>/dev/null; true" });
  assert.match(data.note, /awk stopped at one of the shell's limits/);
  t.unchanged();
});

scenario("input that would take too much memory is refused, from a file or a pipe", {
  files: { big: "1234567\n".repeat(1_100_000) },
  flags,
}, async (t) => {
  for (const command of ["jq . big", "cat big | sort", "sed s/1/2/ < big"]) {
    await t.refused("bash", { command: `echo > made; ${command} || true` }, "TOO_LARGE");
  }
  assert.equal((await passes(t, "tail -1 big | jq .")).stdout, "1234567\n");
});

scenario("long output keeps its characters in a pipe, a file, a loop and a variable", { flags }, async (t) => {
  const text = "café 日本 😀\n".repeat(10_000);
  t.write({ "in.txt": text });
  const scripts = {
    piped: "sort in.txt | cat > piped",
    redirected: "sort in.txt > redirected",
    looped: "for i in 1; do sort in.txt; done > looped",
    kept: 'all=$(sort in.txt); echo "$all" > kept',
    merged: "sed s/x/y/ in.txt 2>&1 | sort > merged",
  };
  for (const [name, command] of Object.entries(scripts)) {
    await passes(t, command);
    assert.equal(t.read(name), text, command);
  }
  assert.match((await passes(t, "sort in.txt")).stdout, /^café 日本 😀\n/);
  await passes(t, "{ echo é; sort in.txt; echo ü >&2; } > both 2>&1");
  assert.equal(t.read("both"), `é\n${text}ü\n`);
});

scenario("a read is answered during a busy script, and cancelling it keeps nothing", { files, flags }, async (t) => {
  const stop = new AbortController();
  const command = "rm list.txt; awk 'BEGIN { for (;;) for (i = 0; i < 90000; i++) n++ }'";
  const script = t.call("bash", { command }, { signal: stop.signal });
  await new Promise((resolve) => setTimeout(resolve, 1000));
  await t.ok("read_file", { path: "src/a.ts" });
  stop.abort();
  await assert.rejects(script);
  assert.equal((await passes(t, "cat list.txt")).stdout, "pear\napple\n");
  t.unchanged();
});
