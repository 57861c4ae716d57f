import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";
import { NO_LANDLOCK, Probe, writable } from "./probe/probe.ts";

/** The threads that hold net, out of all that a server starts when its roots change once. */
async function holdersOfNet(scene, settings) {
  let said = "";
  {
    await using probe = new Probe(scene, { settings, importMap: "reporting_map.json" });
    probe.child.stderr.on("data", (chunk) => said += chunk);
    for (const roots of [writable(scene.root), writable(scene.root, scene.outside)]) {
      await probe.fence.setRoots(roots);
      await probe.ok("about");
    }
    const main = await probe.fence.holds("net");
    said += `net main ${main}\n`;
  }
  const answers = [...said.matchAll(/^net (\w+) (true|false)$/gm)];
  // Only Landlock makes a launcher necessary.
  const threads = ["main", "broker_worker", "core_worker", ...NO_LANDLOCK ? [] : ["launcher_worker"]];
  assert.deepEqual(new Set(answers.map(([, thread]) => thread)), new Set(threads));
  return answers.filter(([, , holds]) => holds === "true").map(([, thread]) => thread);
}

scenario("without --git-network or --issues no thread holds net permission", { start: false }, async (t) => {
  assert.deepEqual(await holdersOfNet(t, {}), []);
  assert.deepEqual(await holdersOfNet(t, { gitRemoteAllow: ["127.0.0.1"] }), []);
});

for (const [flag, settings] of [["--git-network", { gitNetwork: true }], ["--issues", { issues: true }]]) {
  scenario(`with ${flag} only the broker holds net permission`, { start: false }, async (t) => {
    assert.deepEqual(await holdersOfNet(t, settings), ["broker_worker"]);
  });
}
