import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { tryLock } from "../../src/disk/changing/lock.ts";
import { CLIENT_KINDS } from "../support/client_kinds.ts";
import { scenario } from "../support/scenario.ts";
import { approvalOf, ENVELOPE, StatelessWire } from "../support/stateless.ts";

const options = { files: { "a.txt": "one\n", "sub/b.txt": "b\n" }, start: false };
const codeOf = ({ isError, content }) => isError ? JSON.parse(content[0].text).error.code : undefined;
const accept = (content) => ({ action: "accept", content });

for (const [kind, start] of Object.entries(CLIENT_KINDS)) {
  scenario(`approvals, progress, cancellation and roots work with a ${kind}`, options, async (t) => {
    let [answer, root] = [undefined, t.root];
    await using client = await start([`--backup-dir=${t.store}`, "--confirm=destructive"], {
      listRoots: () => ({ roots: [{ uri: pathToFileURL(root).href }] }),
      elicit: (question) => answer(question),
    });

    const remove = () => client.call("delete_file", { paths: ["a.txt", "sub/b.txt"] });
    for (const refusal of [accept({ approve: false }), { action: "decline" }, { action: "cancel" }]) {
      answer = () => refusal;
      assert.equal(codeOf(await remove()), "APPROVAL_DENIED");
    }
    t.unchanged();
    let asked;
    answer = ({ message }) => {
      asked = message;
      return accept({ approve: true });
    };
    assert.equal(codeOf(await remove()), undefined);
    assert.ok(!t.exists("a.txt"));
    assert.deepEqual(asked.split("\n", 2), ["Allow delete_file to change 2 paths (2 trashed)?", "a.txt, sub/b.txt"]);

    await client.call("backup", { action: "purge_trash", older_than_days: 0, dry_run: false });
    assert.match(asked, /^Allow backup purge_trash .*\nRemove 2 .*\nPaths: (?=.*a\.txt).*b\.txt/);

    // While the store is locked, a change waits and reports progress.
    const lock = tryLock({ real: `${t.store}/lock` }, "exclusive");
    const controller = new AbortController();
    const create = (path, options) => client.call("write_file", { path, content: "new" }, options);
    await assert.rejects(create("cancelled.txt", { signal: controller.signal, onprogress: () => controller.abort() }));
    const waits = Promise.withResolvers();
    const created = create("c.txt", { onprogress: waits.resolve });
    await waits.promise;
    lock[Symbol.dispose]();
    assert.deepEqual([codeOf(await created), t.exists("c.txt"), t.exists("cancelled.txt")], [undefined, true, false]);

    root = t.at("sub");
    await client.rootsChanged();
    assert.equal(codeOf(await client.call("read_file", { path: t.at("c.txt") })), "NOT_ALLOWED");
  });
}

scenario("in 2026-07-28, an approval counts once, and only for the plan that was shown", options, async (t) => {
  await using wire = new StatelessWire(t, ["--confirm=writes"]);
  const write = (content) => ({ name: "write_file", arguments: { path: "a.txt", content } });
  const asksAgain = async (params) => {
    assert.equal((await wire.ask(params)).resultType, "input_required");
    t.holds("a.txt", "one\n");
  };
  const approval = approvalOf(await wire.ask(write("two\n")));
  await asksAgain({ ...write("two\n"), inputResponses: approval.inputResponses });
  await asksAgain({ ...write("two\n"), ...approval, requestState: crypto.randomUUID() });
  await asksAgain({ ...write("other\n"), ...approval });
  assert.equal((await wire.ask({ ...write("two\n"), ...approval })).resultType, "complete");
  t.holds("a.txt", "two\n");
  t.write({ "a.txt": "one\n" });
  await asksAgain({ ...write("two\n"), ...approval });

  const outdated = approvalOf(await wire.ask(write("two\n")));
  t.write({ "a.txt": "the person's\n" });
  assert.equal(codeOf(await wire.ask({ ...write("two\n"), ...outdated })), "CONFLICT");
  t.holds("a.txt", "the person's\n");

  const meta = (key, value) => ({ _meta: { ...ENVELOPE, [`io.modelcontextprotocol/${key}`]: value } });
  assert.equal(codeOf(await wire.ask({ ...write("x"), ...meta("clientCapabilities", {}) })), "APPROVAL_REQUIRED");
  const { data } = await wire.ask({ ...write("x"), ...meta("protocolVersion", "2099-01-01") });
  assert.deepEqual(data.supported, ["2026-07-28"]);

  // Neither the approvals that are still open nor a subscription keeps the server alive.
  wire.post({ notifications: { toolsListChanged: true } }, "subscriptions/listen");
  wire.child.stdin.end();
  assert.equal(await wire.exitCode, 0);
  assert.deepEqual(fs.readdirSync(t.root).sort(), ["a.txt", "sub"]);
});

scenario("a client may probe for 2026-07-28, then make a handshake", options, async (t) => {
  await using wire = new StatelessWire(t);
  const { supportedVersions, instructions } = await wire.ask({}, "server/discover");
  assert.deepEqual(supportedVersions, ["2026-07-28"]);
  assert.match(instructions, /^fencefs reads/);
  await wire.initialize();
  wire.call(9, "read_file", { path: "a.txt" });
  const { result } = await wire.next();
  assert.deepEqual([result.content[0].text, result.resultType], ["one\n", undefined]);
});
