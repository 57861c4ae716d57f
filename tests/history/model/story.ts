// One seeded story: in each round the agent and the person take turns, and then a call of the agent's is interrupted.
import assert from "node:assert/strict";
import fs from "node:fs";
import { Scene } from "../../support/scenario.ts";
import { FOLDER } from "../../support/tree.ts";
import { Agent } from "./agent.ts";
import { Dice } from "./dice.ts";
import { Person } from "./person.ts";
import { Rules } from "./rules.ts";
import { newText, readTree, TEMPLATES, temporaryFiles } from "./tree.ts";

const FIRST_FILES = ["a.txt", "b.txt", "src/c.txt", "src/d.txt", "docs/e.txt"];
/** The right answers to a way back that has nothing to do, or that something is in the way of. */
const REFUSALS = ["CONFLICT", "NOT_FOUND", "EXISTS", "VALIDATION"];
const LEFT_IN_NOTE = /left as they are: (.*?)\.(?: |$)/g;

/** Plays `rounds` rounds, and adds what happened to `counts`. A failure tells the story up to there. */
export async function playStory({ Server, seed, rounds, counts }) {
  const dice = new Dice(seed);
  const files = Object.fromEntries(FIRST_FILES.map((path) => [path, newText(dice, "person")]));
  await using scene = new Scene({ ...files, [TEMPLATES]: FOLDER });
  const story = new Story(scene.root, new Server(scene, dice), dice, counts);
  await story.server.start();
  try {
    for (let round = 0; round < rounds; round++) await story.playRound();
  } catch (cause) {
    throw new Error(`The story of seed ${seed} broke a rule:\n${story.told.join("\n")}\n${cause.message}`, { cause });
  } finally {
    await story.server.stop();
  }
}

class Story {
  told = [];
  #rules = new Rules();
  /**
   * `restorable` has the files of each change that no later one has moved. Restoring any other change rightly leaves
   * two versions of a file, which this model cannot follow.
   */
  #history = { ids: [], restorable: new Map(), checkpoints: [], trash: [] };
  /** The ids of the files that the agent touched last, which the person favours. */
  #busy = [];

  constructor(root, server, dice, counts) {
    Object.assign(this, { root, server, dice, counts });
    this.agent = new Agent(dice, root);
    this.person = new Person(dice, root);
  }

  async playRound() {
    const { dice } = this;
    for (let turns = 2 + dice.below(5); turns > 0; turns--) {
      if (dice.oneIn(10)) await this.#checkpoint();
      await this.#completeCall();
      if (dice.oneIn(3)) this.#rules.personActed(this.#personActs());
    }
    this.#rules.personActed(await this.#interruptedCall());
  }

  #count(what) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  #read() {
    const tree = readTree(this.root);
    this.person.notice(tree);
    return tree;
  }

  async #ok(tool, args) {
    const { data, error } = await this.server.call(tool, args);
    assert.equal(error, undefined);
    return data;
  }

  async #checkpoint() {
    const name = this.dice.unique("point");
    this.told.push(`checkpoint ${name}`);
    await this.#ok("backup", { action: "checkpoint", name });
    this.#history.checkpoints.push(name);
  }

  #personActs(times = 1) {
    const met = this.#read();
    for (; times > 0; times--) {
      this.told.push(`person ${this.person.act(this.#busy)}`);
      this.#count("acts of the person");
    }
    return { met, made: this.#read() };
  }

  #nextChange() {
    const before = this.#read();
    const { call, expected } = this.agent.next(before, this.#history);
    this.told.push(`agent ${call[0]} ${JSON.stringify(call[1]).replace(/x{100,}/g, "xxx")}`);
    if (expected) {
      this.#rules.agentMeant(before, expected);
      this.#busy = changedFiles(before, expected);
    }
    return { call, before, expected };
  }

  async #completeCall() {
    const change = this.#nextChange();
    const { data, error } = await this.server.call(...change.call);
    this.told.push(`  ${error ? `${error.code}: ${error.message}` : data.backup_id}`);
    if (!error) return this.#checkWhole(change, this.#read(), data);
    assert.ok(!change.expected && REFUSALS.includes(error.code), "the call was refused");
    assert.deepEqual(this.#read(), change.before, "a refused call changed files");
    this.#count("ways back refused");
  }

  #checkWhole({ call: [, args], before, expected }, after, { backup_id, sd_id, undid }) {
    if (expected) assert.deepEqual(after, expected, "an acknowledged change is not there");
    else this.#rules.checkPersonsWork(before, after);
    const takenBack = args.action === "revert" ? args.backup_id : undid;
    if (backup_id && takenBack) this.#rules.checkOnlyTakesBack(takenBack, before, after);
    this.#count(expected ? "changes made" : "ways back taken");
    if (sd_id) this.#history.trash.push(sd_id);
    if (!backup_id) return;
    this.#history.ids.push(backup_id);
    this.#rules.recorded(backup_id, before, after);
    this.#busy = changedFiles(before, after);
    const { restorable } = this.#history;
    const moved = this.#busy.filter((id) => before.get(id)?.path !== after.get(id)?.path);
    // A file that is gone may have lain in a folder that moved.
    const mayHaveMoved = (id) => moved.includes(id) || (moved.length > 0 && !before.has(id));
    for (const [change, ids] of restorable) if (ids.some(mayHaveMoved)) restorable.delete(change);
    restorable.set(backup_id, this.#busy);
  }

  async #newestChange() {
    return (await this.#ok("backup", { action: "list", limit: 1 })).changes?.[0];
  }

  /** Resolves to what the person did during the call, or between its kill and the restart. */
  async #interruptedCall() {
    const earlier = await this.#newestChange();
    const change = this.#nextChange();
    const { before } = change;
    let meddling;
    const { reply, how } = await this.server.interrupt(change.call, () => meddling = this.#personActs());
    this.told.push(`  ${how ?? "not"} interrupted: ${reply?.error?.message ?? (reply ? "answered" : "no answer")}`);
    this.#count({ kill: "kills", signal: "signals", person: "acts of the person during a call" }[how] ?? "too late");
    const atExit = this.#read();
    if (how === "signal") assert.deepEqual(temporaryFiles(this.root), []);
    if (how === "kill") this.#busy = [...this.#busy, ...changedFiles(before, atExit)];
    const { met, made } = meddling ?? this.#personActs(how === "kill" ? this.dice.below(3) : 0);

    await this.server.start();
    // A change with nothing to do, whose result tells of the recovery.
    const { note = "" } = await this.#ok("create_directory", { path: TEMPLATES });
    const [after, newest] = [this.#read(), await this.#newestChange()];
    const stands = newest?.backup_id !== earlier?.backup_id && !newest.operation.includes("recovery");
    this.told.push(`restart: ${stands ? `${newest.backup_id} stands.` : "no change stands."} ${note}`);
    if (reply?.data?.backup_id) assert.ok(stands, "an acknowledged change is not in the history");
    if (reply?.error) assert.ok(!stands, "a change that was refused is in the history");
    if (how !== "kill") assert.deepEqual(after, atExit, "the change was left half made until the restart");
    if (/interrupted/.test(note)) this.#count("recoveries");
    this.#clearStrays(met, made);

    if (!stands) {
      const inNote = [...note.matchAll(LEFT_IN_NOTE)].flatMap(([, paths]) => paths.split(", "));
      const left = [...inNote, ...reply?.error?.left ?? []];
      if (left.length > 0) this.#count("rollbacks that left a file");
      this.#rules.checkRollback({ before, met, made, after, left });
    } else if (meddling) this.#checkMeddledWith(change, meddling, after);
    else {
      assert.deepEqual(after, made, "the restart changed files after a change that stands");
      this.#checkWhole(change, met, { ...reply?.data, backup_id: newest.backup_id });
    }
    return { met, made };
  }

  /** An ordinary change may delete what the person has just saved, but a way back may not. */
  #checkMeddledWith({ expected }, { made }, after) {
    this.#history.restorable.clear();
    if (expected) this.#rules.agentMeant(made, after);
    else this.#rules.checkPersonsWork(made, after);
  }

  /** No temporary file may remain, unless the person took its folder away from the server. */
  #clearStrays(met, made) {
    const strays = temporaryFiles(this.root);
    const wasRenamed = [...met].some(([id, { path }]) => made.has(id) && made.get(id).path !== path);
    if (!wasRenamed) assert.deepEqual(strays, []);
    for (const path of strays) fs.rmSync(`${this.root}/${path}`, { recursive: true, force: true });
  }
}

function changedFiles(before, after) {
  const ids = new Set([...before.keys(), ...after.keys()]);
  return [...ids].filter((id) => JSON.stringify(before.get(id)) !== JSON.stringify(after.get(id)));
}
