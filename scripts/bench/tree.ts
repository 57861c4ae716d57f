// A tree to search, and what ripgrep finds in it.
import { dirname, join } from "node:path";

/** The files that search_files walks by default. */
const SAME_FILES = [
  ..."--no-config --hidden --no-require-git --no-ignore-parent --no-ignore-global --path-separator=/".split(" "),
  ...[".git", "node_modules", "__pycache__", ".venv"].map((name) => `--glob=!${name}`),
];

export class Tree {
  private constructor(readonly root: string, private readonly ripgrep: string, readonly files: string[]) {}

  static async open(root: string, ripgrep: string): Promise<Tree> {
    const files = await new Tree(root, ripgrep, []).search(["--files"]);
    return new Tree(root, ripgrep, linesOf(files).sort());
  }

  /** ripgrep's output, left as bytes so that decoding it is not timed. */
  async search(args: string[]): Promise<Uint8Array> {
    const command = new Deno.Command(this.ripgrep, { args: [...SAME_FILES, ...args], cwd: this.root, stdin: "null" });
    const { code, stdout, stderr } = await command.output();
    if (code > 1) throw new Error(`ripgrep failed: ${new TextDecoder().decode(stderr)}`);
    return stdout;
  }

  grep(pattern: string): Promise<Uint8Array> {
    return this.search(["--line-number", "--null", "--regexp", pattern]);
  }

  bytes(): number {
    return this.files.reduce((sum, file) => sum + Deno.statSync(join(this.root, file)).size, 0);
  }

  /** Copies the files of every tenth folder, so that folders shrink in number along with files. */
  copyTenth(root: string): Promise<Tree> {
    const folders = [...Map.groupBy(this.files, (file) => dirname(file))].filter((_, index) => index % 10 === 0);
    for (const [folder, files] of folders) {
      Deno.mkdirSync(join(root, folder), { recursive: true });
      for (const file of files) Deno.copyFileSync(join(this.root, file), join(root, file));
    }
    return Tree.open(root, this.ripgrep);
  }
}

export function linesOf(output: Uint8Array): string[] {
  return new TextDecoder().decode(output).split("\n").slice(0, -1);
}

/** `grep`'s output as `path:line`. */
export function hitsOf(output: Uint8Array): string[] {
  return linesOf(output).map((line) => line.slice(0, line.indexOf(":", line.indexOf("\0"))).replace("\0", ":"));
}
