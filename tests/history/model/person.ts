// What the person does, behind the server's back.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { writeTree } from "../../support/tree.ts";
import { foldersOf, linesOf, newPath, newText, readTree } from "./tree.ts";

/** A file's time comes from a coarse clock, and no person is quicker than its tick. */
const REACTION_MS = 12;

export class Person {
  /** Names that files have had, to be used again where they are in the way of an undo. */
  #oldNames = new Set();

  constructor(dice, root) {
    this.dice = dice;
    this.root = root;
  }

  notice(tree) {
    for (const { path } of tree.values()) this.#oldNames.add(path);
  }

  /** Does one thing, most often to a file among the `busy` ids, and says what. */
  act(busy = []) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, REACTION_MS);
    const { dice } = this;
    const tree = readTree(this.root);
    const file = (dice.oneIn(4) ? undefined : tree.get(dice.pick(busy))) ?? dice.pick([...tree.values()]);
    const ways = [this.#save, this.#save, this.#save, this.#create, this.#delete, this.#rename, this.#renameFolder];
    return (file ? dice.pick(ways) : this.#create).call(this, tree, file);
  }

  /** Adds a line, rewrites one, or removes one of the person's own. Some editors save by rename. */
  #save(_tree, { path, text }) {
    const { dice } = this;
    const [old, line] = [dice.pick(linesOf(text)), dice.unique("person")];
    const lines = text.split("\n");
    const choices = [[line, old], [line], ...old?.startsWith("person") ? [[]] : []];
    if (old) lines.splice(lines.indexOf(old), 1, ...dice.pick(choices));
    else lines.splice(1, 0, line);
    const written = dice.oneIn(2) ? path : `${path}.swap`;
    fs.writeFileSync(join(this.root, written), lines.join("\n"));
    fs.renameSync(join(this.root, written), join(this.root, path));
    return `saves ${path}`;
  }

  #create(tree) {
    const path = this.#freeName(tree);
    writeTree(this.root, { [path]: newText(this.dice, "person") });
    return `creates ${path}`;
  }

  #delete(_tree, { path }) {
    fs.rmSync(join(this.root, path));
    return `deletes ${path}`;
  }

  #rename(tree, { path }, to = this.#freeName(tree)) {
    fs.mkdirSync(dirname(join(this.root, to)), { recursive: true });
    fs.renameSync(join(this.root, path), join(this.root, to));
    return `renames ${path} to ${to}`;
  }

  #renameFolder(tree, file) {
    const path = this.dice.pick(foldersOf(tree));
    return path ? this.#rename(tree, { path }, this.dice.unique("dir")) : this.#rename(tree, file);
  }

  #freeName(tree) {
    const freed = [...this.#oldNames].filter((path) => !fs.existsSync(join(this.root, path))).slice(-4);
    return this.dice.oneIn(2) && this.dice.pick(freed) || newPath(this.dice, tree);
  }
}
