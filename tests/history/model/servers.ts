// Two ways to run a server and stop it in the middle of a call. `interrupt` resolves to the reply, if one came, and to
// `how` the call was disturbed, if it was.
import { setTimeout as sleep } from "node:timers/promises";
import { openCore } from "../../journal/crash/support/core.ts";
import { withFaults } from "../../journal/crash/support/faults.ts";

/** A real process, which gets a real signal at a random moment. */
export class Process {
  /** How long the latest change took. */
  #changeMs = 20;

  constructor(scene, dice) {
    this.scene = scene;
    this.dice = dice;
  }

  async start() {
    this.server = await this.scene.start();
  }

  async call(tool, args) {
    const began = performance.now();
    const reply = await this.server.call(tool, args);
    if (reply.data?.backup_id) this.#changeMs = Math.min(performance.now() - began, 200);
    return reply;
  }

  async interrupt(call) {
    const signal = Deno.build.os === "windows" || this.dice.oneIn(2)
      ? "SIGKILL"
      : this.dice.pick(["SIGTERM", "SIGINT", "SIGHUP"]);
    const answer = this.server.client.callTool({ name: call[0], arguments: call[1] }).catch(() => undefined);
    await sleep(this.#changeMs * this.dice.below(100) / 100);
    Deno.kill(this.server.transport.pid, signal);
    await this.server.ended;
    const result = await answer;
    const reply = result?.isError ? JSON.parse(result.content[0].text) : result && { data: result.structuredContent };
    return { reply, how: signal === "SIGKILL" ? "kill" : "signal" };
  }

  stop() {
    return this.server.close();
  }
}

/** The real core on this thread. It is stopped, or the person acts, at a chosen call to the disk or the database. */
export class Core {
  constructor(scene, dice) {
    this.dice = dice;
    this.place = { roots: [scene.root], store: scene.store };
    Deno.mkdirSync(scene.store);
    // Where attributes cannot be copied, files are written in place, and a kill can tear them.
    const canCopy = !dice.oneIn(3);
    this.broker = { copyAttributes: () => Promise.resolve(canCopy) };
  }

  /** Now and then the recovery is killed too. */
  async start() {
    if (this.dice.oneIn(4)) {
      await this.#disturbed(({ changes }) => changes, 8, () => "die", () => this.#open());
      await this.stop();
    }
    await this.#open();
  }

  async #open() {
    this.core = openCore(this.place, this.broker);
    await this.core.call("list_allowed_directories", {});
  }

  async call(tool, args) {
    return (await withFaults(() => {}, () => this.core.call(tool, args))).result;
  }

  async interrupt(call, personActs) {
    const { dice, core } = this;
    const how = dice.pick(["kill", "kill", "kill", "signal", "person"]);
    const acts = { kill: () => "die", signal: () => void core.cancelAll(), person: () => void personActs() };
    // Between the last look at a file and its rename, a save is lost, as the docs say. So the person acts elsewhere.
    const counts = how === "person" ? ({ label }) => /^(syncSync|COMMIT)$/.test(label) : ({ changes }) => changes;
    const most = how === "person" ? 5 : dice.pick([10, 16, 30]);
    const { result, reached } = await this.#disturbed(counts, most, acts[how], () => core.call(...call));
    await this.stop();
    return { reply: reached && how === "kill" ? undefined : result, how: reached ? how : undefined };
  }

  /** Runs `work`, and `act` at one of the first `most` calls that `counts`. */
  async #disturbed(counts, most, act, work) {
    let remaining = this.dice.below(most);
    const { result } = await withFaults((point) => counts(point) && remaining-- === 0 ? act() : undefined, work);
    return { result, reached: remaining < 0 };
  }

  stop() {
    return this.core[Symbol.asyncDispose]();
  }
}
