import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { BUNDLE_FLAGS } from "../../src/base/program.ts";
import { BUILDS } from "../../src/broker/ripgrep/builds.ts";
import { Client } from "./client.ts";
import { linuxTree, referenceEntry, run } from "./downloads.ts";
import { Tree } from "./tree.ts";

/** What the rows share: a fresh bundle, a scratch folder, and the tree, which is only read. */
export class Stage implements Disposable {
  readonly #scratch = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "fencefs-bench-" }));
  readonly #bundle = join(this.#scratch, "bundle");
  #tree?: Promise<Tree>;
  #tenth?: Promise<Tree>;

  /** Without `treePath`, the Linux source is fetched if a row needs a tree. */
  constructor(private readonly treePath?: string) {}

  /** Makes the bundle and runs it once to fill Deno's code cache, so that a row's figure does not depend on its order. */
  async bundle(): Promise<void> {
    await run([Deno.execPath(), "run", "-A", fileURLToPath(import.meta.resolve("../bundle.ts")), this.#bundle]);
    await using client = await this.ours([this.folder()]);
    await client.call("list_directory", {});
  }

  /** A new, empty folder. */
  folder(): string {
    return Deno.makeTempDirSync({ dir: this.#scratch });
  }

  /** Starts fencefs. By default all servers share one store, as they do in real use. */
  ours(args: string[], store: string = join(this.#scratch, "store")): Promise<Client> {
    return Client.start(this.#commandLine(args, store));
  }

  /** Runs one of our commands, and resolves to what it printed. */
  async command(args: string[], store: string): Promise<string> {
    const [program, ...words] = this.#commandLine(args, store);
    return (await promisify(execFile)(program, words)).stdout;
  }

  /** Starts one of our commands that keeps running. */
  spawn(args: string[], store: string): Deno.ChildProcess {
    const [program, ...words] = this.#commandLine(args, store);
    return new Deno.Command(program, { args: words, stdin: "null", stdout: "piped" }).spawn();
  }

  async reference(root: string): Promise<Client> {
    return await Client.start(["node", await referenceEntry(), root]);
  }

  tree(): Promise<Tree> {
    return this.#tree ??= Promise.resolve(this.treePath ?? linuxTree())
      .then((path) => Tree.open(Deno.realPathSync(path), this.#ripgrep()));
  }

  tenthOfTree(): Promise<Tree> {
    return this.#tenth ??= this.tree().then((tree) => tree.copyTenth(this.folder()));
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.#scratch, { recursive: true });
  }

  #commandLine(args: string[], store: string): string[] {
    const deno = [Deno.execPath(), "run", "-A", ...BUNDLE_FLAGS];
    return [...deno, join(this.#bundle, "fencefs.js"), ...args, `--backup-dir=${store}`];
  }

  #ripgrep(): string {
    return join(this.#bundle, BUILDS.get(Deno.build.target)!.file);
  }
}
