// One test: a fresh root, a folder outside it, a store, and a server.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Server } from "./server.ts";
import { needsPosix, snapshot, writeTree } from "./tree.ts";

export const OUTSIDE_TEXT = "text from outside the fence\n";
export const ON_WINDOWS = Deno.build.os === "windows";

export class Scene {
  #servers = [];

  constructor(files = {}) {
    this.base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "fencefs-test-")));
    [this.root, this.outside, this.store] = ["root", "outside", "store"].map((name) => path.join(this.base, name));
    fs.mkdirSync(this.root);
    writeTree(this.outside, { "private.txt": OUTSIDE_TEXT });
    this.write(files);
    this.initial = this.snapshot();
  }

  /** Starts one more server on the scene's store. Later calls go to it. Other options are `Server.start`'s. */
  async start({ flags = [], roots = [this.root], store = this.store, ...options } = {}) {
    this.server = await Server.start([`--backup-dir=${store}`, ...flags, ...roots], options);
    this.#servers.push(this.server);
    return this.server;
  }

  at = (name) => path.join(this.root, name);
  /** Changes files behind the server's back. */
  write = (files) => writeTree(this.root, files);
  read = (name) => fs.readFileSync(this.at(name), "utf8");
  exists = (name) => fs.lstatSync(this.at(name), { throwIfNoEntry: false }) !== undefined;
  snapshot = () => snapshot(this.root);
  call = (tool, args, options) => this.server.call(tool, args, options);
  ok = (tool, args, options) => this.server.ok(tool, args, options);

  /** The call must fail with `code` and change nothing. Resolves to the error object. */
  async refused(tool, args, code) {
    const before = this.snapshot();
    const { error, text, data } = await this.call(tool, args);
    assert.equal(error?.code, code, text.slice(0, 500));
    assert.ok(error.message && error.hint && typeof error.retryable === "boolean" && !data, text);
    assert.deepEqual(this.snapshot(), before, "a refused call changed files");
    return error;
  }

  /** The file holds exactly this text or these bytes. */
  holds(name, content) {
    assert.equal(fs.readFileSync(this.at(name), "latin1"), Buffer.from(content).toString("latin1"));
  }

  unchanged() {
    assert.deepEqual(this.snapshot(), this.initial);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#servers.map((server) => server.close()));
    fs.rmSync(this.base, { recursive: true, force: true });
  }
}

/**
 * Registers a test. `start: false` leaves starting to the body. `posix` names what it needs that Windows lacks, and
 * skips it there, as links or pipes among `files` do. Other options are `Scene.start`'s.
 */
export function scenario(name, { files, start = true, ignore = false, posix, ...startOptions }, body) {
  const lacking = ON_WINDOWS && (posix ?? needsPosix(files));
  if (lacking) [name, ignore] = [`${name} (needs ${lacking})`, true];
  Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async () => {
    await using scene = new Scene(files);
    const outside = snapshot(scene.outside);
    if (start) await scene.start(startOptions);
    await body(scene);
    assert.deepEqual(snapshot(scene.outside), outside, "files outside the root changed");
  });
}
