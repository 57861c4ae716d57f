// What the agent does. An ordinary change comes with the tree that it must leave.
import { writeTree } from "../../support/tree.ts";
import { foldersOf, idOf, isInside, linesOf, newPath, newText, TEMPLATES } from "./tree.ts";

/** Long enough for the store to keep the content in a file of its own. */
const PADDING = "x".repeat(300_000);

export class Agent {
  constructor(dice, root) {
    this.dice = dice;
    this.root = root;
  }

  /** `{ call, expected }` for an ordinary change, or `{ call }` for a way back. */
  next(tree, history) {
    const { dice } = this;
    if (history.ids.length > 0 && dice.below(5) < 2) return { call: ["backup", this.#wayBack(history)] };
    const expected = structuredClone(tree);
    const ways = tree.size < 3 ? [this.#create] : [
      ...Array(3).fill(this.#edit),
      ...Array(3).fill(this.#batch),
      this.#append,
      this.#overwrite,
      this.#create,
      this.#move,
      this.#delete,
      this.#copy,
    ];
    return { call: dice.pick(ways).call(this, expected), expected };
  }

  #wayBack({ ids, restorable, checkpoints, trash }) {
    const { dice } = this;
    const [backup_id, name, sd_id] = [ids.slice(-6), checkpoints.slice(-2), trash].map(dice.pick);
    return dice.pick([
      ...Array(3).fill({ action: "undo_last" }),
      ...Array(2).fill({ action: "revert", backup_id }),
      { action: "redo" },
      ...restorable.size > 0 ? [{ action: "restore", backup_id: dice.pick([...restorable.keys()].slice(-6)) }] : [],
      ...name ? [{ action: "rollback", name }, { action: "revert", name }] : [],
      ...sd_id ? [{ action: "restore_trash", sd_id }] : [],
    ]);
  }

  #file(tree) {
    return this.dice.pick([...tree.values()]);
  }

  #fileOrFolder(tree) {
    return this.dice.oneIn(2) && this.dice.pick(foldersOf(tree)) || this.#file(tree).path;
  }

  #edit(tree) {
    const file = this.#file(tree);
    // A file that was saved while torn may hold a line twice.
    const lines = linesOf(file.text).filter((line) =>
      line.length < PADDING.length && file.text.split(line).length === 2
    );
    const line = this.dice.unique("agent");
    const old_text = this.dice.pick(lines) ?? idOf(file.text);
    const new_text = lines.length > 0 && this.dice.oneIn(2) ? line : `${old_text}\n${line}`;
    file.text = file.text.replace(old_text, new_text);
    return ["edit_file", { path: file.path, old_text, new_text }];
  }

  #append(tree) {
    const [file, content] = [this.#file(tree), `${this.dice.unique("agent")}\n`];
    file.text += content;
    return ["write_file", { path: file.path, content, mode: "append" }];
  }

  #overwrite(tree) {
    const file = this.#file(tree);
    file.text = newText(this.dice, "agent").replace(/.*/, idOf(file.text));
    return ["write_file", { path: file.path, content: file.text }];
  }

  #create(tree) {
    const padding = this.dice.oneIn(8) ? `${this.dice.unique("agent")}${PADDING}\n` : "";
    const [path, text] = [newPath(this.dice, tree), newText(this.dice, "agent") + padding];
    tree.set(idOf(text), { path, text });
    return ["write_file", { path, content: text }];
  }

  #move(tree) {
    const source_path = this.#fileOrFolder(tree);
    const dest_path = source_path.endsWith(".txt") ? newPath(this.dice, tree) : this.dice.unique("dir");
    for (const file of tree.values()) {
      if (isInside(source_path, file.path)) file.path = dest_path + file.path.slice(source_path.length);
    }
    return ["move_file", { source_path, dest_path }];
  }

  #delete(tree) {
    const path = this.#fileOrFolder(tree);
    for (const [id, file] of tree) if (isInside(path, file.path)) tree.delete(id);
    return ["delete_file", { path, permanent: this.dice.oneIn(5) }];
  }

  #copy(tree) {
    const [source_path, dest_path] = [`${TEMPLATES}/${this.dice.unique("dir")}`, this.dice.unique("dir")];
    for (const name of ["a.txt", "b.txt"]) {
      const text = newText(this.dice, "agent");
      writeTree(this.root, { [`${source_path}/${name}`]: text });
      tree.set(idOf(text), { path: `${dest_path}/${name}`, text });
    }
    return ["copy_file", { source_path, dest_path }];
  }

  /** Several steps in one change, which may build on each other. */
  #batch(tree) {
    const kinds = {
      edit: () => this.#edit(tree)[1],
      write: () => this.#create(tree)[1],
      delete: () => ({ path: this.#delete(tree)[1].path }),
      move: () => {
        const { source_path, dest_path } = this.#move(tree)[1];
        return { source: source_path, destination: dest_path };
      },
    };
    const operations = Array.from({ length: 2 + this.dice.below(3) }, () => {
      const type = tree.size === 0 ? "write" : this.dice.pick(["edit", "edit", "edit", "write", "move", "delete"]);
      return { type, ...kinds[type]() };
    });
    return ["batch_operations", { request: { operations } }];
  }
}
