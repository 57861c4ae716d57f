// The two rules. No undo, revert, rollback or recovery replaces the person's bytes, since none is sent with `force`.
// Every acknowledged change is there, and an interrupted one is whole or gone, but for files reported as left.
import assert from "node:assert/strict";
import { difference, isInside, linesOf } from "./tree.ts";

const none = (items, what) => assert.deepEqual([...items].map((item) => item.slice(0, 40)), [], what);

export class Rules {
  /** Lines and files that the agent has removed on purpose. Redoing that may remove them again. */
  #givenUp = new Set();
  /** Lines and files that the person has removed. */
  #removedByPerson = new Set();
  /** Files that the person has renamed, which history cannot follow. */
  #renamedByPerson = new Set();
  /** What each change in the history gained and lost, by its id. */
  #effects = new Map();

  personActed({ met: before, made: after }) {
    const { lost } = difference(before, after);
    for (const item of lost) if (!item.startsWith("agent")) this.#removedByPerson.add(item);
    for (const [id, { path }] of before) if (after.get(id)?.path !== path) this.#renamedByPerson.add(id);
  }

  /** An ordinary change, whether or not it was finished. */
  agentMeant(before, expected) {
    for (const item of difference(before, expected).lost) this.#givenUp.add(item);
  }

  recorded(id, before, after) {
    this.#effects.set(id, difference(before, after));
  }

  /** For any way back. */
  checkPersonsWork(before, after) {
    const { gained, lost } = difference(before, after);
    none(
      [...lost].filter((item) => item.startsWith("person") && !this.#givenUp.has(item)),
      "a person's lines are gone",
    );
    none(gained.intersection(this.#removedByPerson), "what a person removed is back");
  }

  /** Taking back the change `id` may touch only what that change did. */
  checkOnlyTakesBack(id, before, after) {
    const effect = this.#effects.get(id);
    if (!effect) return;
    const { gained, lost } = difference(before, after);
    // A change that deleted a file may have edited it first, where no tree shows it.
    const isJudged = (file) => after.has(file) && !effect.lost.has(file);
    const stayed = (tree) => new Set([...tree].flatMap(([file, { text }]) => isJudged(file) ? linesOf(text) : []));
    none(lost.intersection(stayed(before)).difference(effect.gained), `taking back ${id} removed other work`);
    const followed = [...after].filter(([file]) => !this.#renamedByPerson.has(file));
    none(effect.gained.intersection(stayed(followed)), `${id} was not taken back`);
    const returned = new Set(
      [...after].flatMap(([file, { text }]) => before.has(file) && isJudged(file) ? [] : [file, ...linesOf(text)]),
    );
    none(gained.difference(returned).difference(effect.lost), `taking back ${id} brought other lines back`);
  }

  /**
   * For a change that was rolled back, in whose middle the person turned the tree `met` into `made`.
   * @param left The paths that the server reported as left.
   */
  checkRollback({ before, met, made, after, left }) {
    for (const id of new Set([before, met, made, after].flatMap((tree) => [...tree.keys()]))) {
      const [old, found, saved, now] = [before, met, made, after].map((tree) => tree.get(id));
      const name = `${id} (${(now ?? saved ?? found ?? old).path})`;
      const isRenamed = found && saved && found.path !== saved.path;
      if (saved?.text !== found?.text) assert.equal(now?.text, saved?.text, `the person's ${name} was replaced`);
      else if (isRenamed) assert.ok(now, `the person renamed ${name}, and it is gone`);

      // What the person alone would have left needs no report, and no report can name a file that was taken away.
      const paths = [old, found, saved, now].flatMap((file) => file?.path ?? []);
      const isReported = left.some((top) => paths.some((path) => isInside(top, path)));
      if (isReported || isRenamed || (found && !saved)) continue;
      const isOnlyPersons = found?.text === old?.text && saved?.text !== found?.text;
      assert.equal(now?.text, (isOnlyPersons ? saved : old)?.text, `${name} is neither put back nor reported as left`);
      if (old) assert.equal(now.path, old.path, `${name} is neither moved back nor reported as left`);
    }
  }
}
