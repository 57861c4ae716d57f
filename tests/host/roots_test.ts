import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { scenario } from "../support/scenario.ts";

const options = { files: { "own/f": "own", "my client/f": "client", "next/f": "next" }, start: false };
const answer = (...folders) => ({ roots: folders.map((folder) => ({ uri: pathToFileURL(folder).href })) });

async function reachable(t) {
  const results = await Promise.all(
    ["own", "my client", "next"].map((name) => t.call("read_file", { path: t.at(`${name}/f`) })),
  );
  return results.flatMap(({ data }) => data?.content ?? []);
}

for (
  const [mode, given, expected] of [
    ["auto", [], ["client"]],
    ["auto", ["own"], ["own"]],
    ["replace", ["own"], ["client"]],
    ["union", ["own"], ["own", "client"]],
    ["ignore", ["own"], ["own"]],
  ]
) {
  scenario(`roots mode ${mode} with ${given.length} folders reaches ${expected}`, options, async (t) => {
    await t.start({
      roots: given.map(t.at),
      flags: [`--roots-mode=${mode}`],
      listRoots: () => answer(t.at("my client")),
    });
    assert.deepEqual(await reachable(t), expected);
    assert.equal((await t.ok("read_file", { path: "f" })).data.content, expected[0]);
  });
}

scenario("no roots at all means no access", options, async (t) => {
  await t.start({ roots: [] });
  await t.refused("read_file", { path: t.at("own/f") }, "ROOTS_EMPTY");
  await t.start({ roots: [], flags: ["--roots-mode=ignore"], listRoots: () => answer(t.root) });
  await t.refused("read_file", { path: t.at("own/f") }, "ROOTS_EMPTY");
});

scenario("the owner's folders hold when the client has no roots to give", options, async (t) => {
  for (const listRoots of [undefined, () => answer(), () => Promise.reject(new Error("no"))]) {
    await t.start({ roots: [t.at("own")], flags: ["--roots-mode=replace"], listRoots });
    assert.deepEqual(await reachable(t), ["own"]);
  }
});

scenario("a client's root does not make a read root writable", options, async (t) => {
  const flags = ["--roots-mode=replace", `--read-root=${t.at("own")}`];
  await t.start({ roots: [], flags, listRoots: () => answer(t.root, t.at("own")) });
  await t.refused("write_file", { path: "own/f", content: "x" }, "NOT_ALLOWED");
  await t.ok("write_file", { path: "next/f", content: "x" });
});

scenario("a root that is not local does not spoil the others", options, async (t) => {
  await t.start({
    roots: [],
    listRoots: () => ({ roots: [{ uri: "vscode-vfs://x/y" }, ...answer(t.at("own")).roots] }),
  });
  assert.equal((await t.ok("read_file", { path: "f" })).data.content, "own");
});

scenario("list_changed applies to the very next call", options, async (t) => {
  let folder = "my client";
  const { client } = await t.start({ roots: [], listRoots: () => answer(t.at(folder)) });
  assert.deepEqual(await reachable(t), ["client"]);
  folder = "next";
  await client.sendRootsListChanged();
  assert.deepEqual(await reachable(t), ["next"]);
});

scenario("calls go on without roots that are late, which apply when they come", options, async (t) => {
  const late = Promise.withResolvers();
  const { client } = await t.start({
    roots: [t.at("own")],
    flags: ["--roots-mode=union"],
    listRoots: () => late.promise,
  });
  assert.deepEqual(await reachable(t), ["own"]);
  late.resolve(answer(t.at("next")));
  await client.ping();
  await client.ping();
  assert.deepEqual(await reachable(t), ["own", "next"]);
});

scenario("a change of roots holds up no call to a root that stays", options, async (t) => {
  let folders = ["own", "my client"];
  const { client } = await t.start({ roots: [], listRoots: () => answer(...folders.map(t.at)) });
  await t.ok("write_file", { path: "log", content: "0" });
  folders = ["own", "next"];
  await client.sendRootsListChanged();
  const order = [];
  const call = (name, tool, args) => t.call(tool, args).finally(() => order.push(name));
  const [added, removed, kept] = await Promise.all([
    call("added", "read_file", { path: t.at("next/f") }),
    call("removed", "read_file", { path: t.at("my client/f") }),
    call("kept", "read_file", { path: "f" }),
    call("change", "write_file", { path: "log", content: "1", mode: "append" }),
    call("change", "copy_file", { source_path: "log", dest_path: t.at("next/log") }),
    call("change", "write_file", { path: "log", content: "2", mode: "append" }),
  ]);
  assert.deepEqual([added.data.content, removed.error.code, kept.data.content], ["next", "NOT_ALLOWED", "own"]);
  assert.ok(order.indexOf("kept") < order.indexOf("added"), `${order}`);
  assert.deepEqual([t.read("next/log"), t.read("own/log")], ["01", "012"]);
});
