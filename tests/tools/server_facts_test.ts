import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

scenario("each root is listed with its access and whether it can be used", { start: false }, async (t) => {
  await t.start({ roots: [t.root, `${t.base}/later`, `--read-root=${t.outside}`] });
  const { data, text } = await t.ok("list_allowed_directories");
  assert.deepEqual(data.roots.map(({ access, available }) => [access, available]), [
    ["write", true],
    ["write", false],
    ["read", true],
  ]);
  assert.equal(data.paths[0], t.root);
  assert.equal(data.tool_count, t.server.tools.length);
  assert.match(text, /root \(workspace, read-write\)\n.*later .*unavailable.*\n.*outside \(read-only\)/);
});

scenario("under --readonly no root is called writable", { flags: ["--readonly"] }, async (t) => {
  const { data } = await t.ok("list_allowed_directories");
  assert.deepEqual([data.readonly, data.roots[0].access], [true, "read"]);
});

scenario("with no roots the listing says how to get one", { roots: [] }, async (t) => {
  const { data, text } = await t.ok("list_allowed_directories");
  assert.deepEqual([data.status, data.paths], ["empty", []]);
  assert.match(text, /No folder is allowed/);
});

scenario("the policy tells that rules exist and which fences hold, never the rules", {}, async (t) => {
  const plain = (await t.ok("security_policy")).data;
  assert.deepEqual([plain.rules_active, plain.secrets, plain.network_allowed], [false, "protected", false]);
  await t.start({ flags: ["--deny=payroll", "--allow-secret=payroll.pem", "--landlock=off"] });
  const { data, text } = await t.ok("security_policy");
  assert.deepEqual([data.rules_active, data.secrets, data.fences.landlock], [true, "some_allowed", false]);
  assert.match(text, /landlock=false/);
  assert.doesNotMatch(text + JSON.stringify(data), /payroll/);
});
