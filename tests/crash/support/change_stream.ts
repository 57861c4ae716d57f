// A seeded, endless series of mixed changes, with a model of what each leaves.
import fs from "node:fs";
import path from "node:path";
import { snapshot } from "../../support/tree.ts";
import { UNDO, update } from "./changes.ts";

const NOTES = Array.from({ length: 8 }, (_, index) => `notes/${index}.txt`);
const BOX = ["a.txt", "b.txt", "sub/c.txt"];
const inBox = (box) => Object.fromEntries(BOX.map((name) => [`${box}/${name}`, `${name}\n`]));

export class ChangeStream {
  /** Each file's text after the changes accepted so far. */
  files = { ...Object.fromEntries(NOTES.map((name) => [name, "0\n"])), "app.log": "", "big.txt": "", ...inBox("box") };
  #undoGives;
  #serial = 0;
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  /** A real folder in the form of `files`. An empty folder shows, since no change here leaves one. */
  static read(root) {
    return Object.fromEntries(
      Object.entries(snapshot(root))
        .filter(([name, entry]) => !entry.startsWith("folder") || fs.readdirSync(path.join(root, name)).length === 0)
        .map(([name, entry]) => [name, entry.replace(/^file \d+ /, "")]),
    );
  }

  random(limit) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor(this.#state / 2 ** 32 * limit);
  }

  /** A tool call, and the `files` that it would leave. */
  next() {
    const choices = [...this.#writes(`${++this.#serial}`), ...this.#boxChanges()];
    if (this.#undoGives) choices.push({ call: UNDO, files: this.#undoGives });
    return choices[this.random(choices.length)];
  }

  accept({ call, files }) {
    this.#undoGives = call === UNDO || call[1].permanent ? undefined : this.files;
    this.files = files;
  }

  restarted() {
    this.#undoGives = undefined;
  }

  #writes(mark) {
    const { files } = this;
    const change = (tool, args, changed) => ({ call: [tool, args], files: { ...files, ...changed } });
    const note = NOTES[this.random(NOTES.length)];
    const [line, big] = [`${mark}\n`, `${mark} of many lines\n`.repeat(20_000)];
    const patch = NOTES.map((name) => update(name, files[name].trim(), mark)).join("");
    return [
      change("edit_file", { path: note, old_text: files[note], new_text: line }, { [note]: line }),
      change("write_file", { path: "app.log", content: line, mode: "append" }, { "app.log": files["app.log"] + line }),
      change("write_file", { path: "big.txt", content: big }, { "big.txt": big }),
      change("apply_patch", { path: ".", patch }, Object.fromEntries(NOTES.map((name) => [name, line]))),
    ];
  }

  #boxChanges() {
    const [box, other] = this.random(2) ? ["left", "right"] : ["right", "left"];
    const rest = Object.fromEntries(Object.entries(this.files).filter(([name]) => !name.startsWith(`${box}/`)));
    if (!(`${box}/a.txt` in this.files)) {
      return [{ call: ["copy_file", { source_path: "box", dest_path: box }], files: { ...rest, ...inBox(box) } }];
    }
    const move = ["move_file", { source_path: box, dest_path: other, overwrite: true }];
    return [
      { call: move, files: { ...rest, ...inBox(other) } },
      { call: ["delete_file", { path: box, permanent: this.random(2) === 0 }], files: rest },
    ];
  }
}
