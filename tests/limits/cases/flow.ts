// Limits that make the client wait. Each `run` resolves to whether something was held back.
import { setTimeout as sleep } from "node:timers/promises";
import { tryLock } from "../../../src/disk/changing/lock.ts";
import { Wire } from "../../support/program.ts";
import { GitLab } from "../../tools/issues/gitlab_server.ts";
import { filled, MB, times } from "./inputs.ts";
import { listingGitLab } from "./services.ts";

async function until(isDone) {
  while (!isDone()) await sleep(20);
}

/** Whether `isDone` stays false. Inside a limit it gets far longer, so that a busy machine fails neither side. */
async function staysUndone(isDone, isPast) {
  const deadline = Date.now() + (isPast ? 1500 : 20_000);
  await until(() => isDone() || Date.now() > deadline);
  return !isDone();
}

/** Whether the answer with this id fails to come. */
function staysUnanswered(wire, id, isPast) {
  let isAnswered = false;
  wire.next((message) => message.id === id).then(() => isAnswered = true, () => {});
  return staysUndone(() => isAnswered, isPast);
}

/** A server that has made one change, so that its store is open. */
async function startWire(scene, cleanup, ...options) {
  const wire = await cleanup.use(new Wire(scene, ...options)).initialize();
  wire.call("first", "write_file", { path: "first.txt", content: "" });
  await wire.next();
  return wire;
}

export const FLOW_CASES = {
  callsAtOnce: {
    async run(scene, count, { isPast, cleanup }) {
      const lab = cleanup.use(new GitLab());
      lab.intercept = lab.stall;
      const { start, call } = listingGitLab(lab);
      const { transport } = await scene.start(start);
      times(count, () => scene.call(...call).catch(() => {}));
      await until(() => lab.requests.length >= count - 1);
      return { pid: transport.pid, isHeld: await staysUndone(() => lab.requests.length === count, isPast) };
    },
  },
  unreadOutput: {
    margin: MB / 8,
    async run(scene, size, { isPast, cleanup }) {
      scene.write({ "a.txt": filled(size, `${"x".repeat(999)}\n`) });
      const wire = await startWire(scene, cleanup, ["--max-response-size=4MB", "--output=text"]);
      wire.child.stdout.pause();
      wire.call(1, "read_file", { path: "a.txt" });
      await until(() => wire.child.stdout.readableLength > 0);
      wire.call(2, "write_file", { path: "b.txt", content: "" });
      return { pid: wire.child.pid, isHeld: await staysUndone(() => scene.exists("b.txt"), isPast) };
    },
  },
  waitingRequests: {
    slow: true,
    margin: 4 * MB,
    async run(scene, size, { cleanup }) {
      const wire = await startWire(scene, cleanup);
      cleanup.use(tryLock({ real: `${scene.store}/lock` }, "exclusive"));
      wire.child.stdin.on("error", () => {});
      times(size / MB, (index) => wire.call(index + 1, "write_file", { path: "a.txt", content: "x".repeat(MB) }));
      wire.send({ id: "ping", method: "ping" });
      // Both sides get the long wait, since the server first has to read the requests.
      return { pid: wire.child.pid, isHeld: await staysUnanswered(wire, "ping", false) };
    },
  },
  unreadLog: {
    margin: 16 * 1024,
    async run(scene, size, { isPast, cleanup }) {
      const wire = await startWire(scene, cleanup, ["--log-level=debug"], { stderr: "pipe" });
      // The system's buffers fill first, and hold less than 1 MB. Each call is refused, and logged with its name.
      const ids = times((size + (isPast ? MB : 0)) / 10_000, (index) => index + 1);
      for (const id of ids) wire.call(id, "x".repeat(10_000), {});
      for (const _ of ids) await wire.next();
      let said = "";
      wire.child.stderr.on("data", (chunk) => said += chunk);
      return { pid: wire.child.pid, isHeld: !await staysUndone(() => /dropped while/.test(said), !isPast) };
    },
  },
};
