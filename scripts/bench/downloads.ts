// What the benchmark needs from outside, fetched once into .cache/.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const REFERENCE = { name: "@modelcontextprotocol/server-filesystem", version: "2026.8.31" };

const AST_GREP_VERSION = "0.45.3";
const LINUX = "linux-source-6.1";
const CACHE = fileURLToPath(import.meta.resolve("../../.cache/"));

/** Runs a program to its end. Only its errors are shown, since stdout is for the table. */
export async function run([program, ...args]: string[], cwd?: string): Promise<void> {
  const { code } = await new Deno.Command(program, { args, cwd, stdout: "null" }).spawn().status;
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${code}.`);
}

/** The reference server's entry, for Node. */
export async function referenceEntry(): Promise<string> {
  const { name, version } = REFERENCE;
  const folder = await cached(`reference-${version}`, async (draft) => {
    await run(["npm", "install", "--prefix", draft, "--ignore-scripts", "--no-audit", `${name}@${version}`]);
    return draft;
  });
  return join(folder, "node_modules", name, "dist", "index.js");
}

/** The `ast-grep` command. Its install script puts the binary for this platform in place. */
export async function astGrep(): Promise<string> {
  const folder = await cached(`ast-grep-${AST_GREP_VERSION}`, async (draft) => {
    await run(["npm", "install", "--prefix", draft, "--no-audit", `@ast-grep/cli@${AST_GREP_VERSION}`]);
    return draft;
  });
  return join(folder, "node_modules", "@ast-grep", "cli", "ast-grep");
}

export function linuxTree(): Promise<string> {
  return cached(LINUX, async (draft) => {
    await unpackDebianPackage(LINUX, draft, "Name a tree instead.");
    await run(["tar", "-xf", `usr/src/${LINUX}.tar.xz`], draft);
    // Debian's packaging ignores everything at the top, which would leave nothing to search.
    const rules = join(draft, LINUX, ".gitignore");
    Deno.writeTextFileSync(rules, Deno.readTextFileSync(rules).replace(/^\/\*\n/m, ""));
    return join(draft, LINUX);
  });
}

/** GNU Octave's manual, a PDF of 1,158 pages. */
export async function octaveManual(): Promise<string> {
  const folder = await cached("octave-doc", async (draft) => {
    await unpackDebianPackage("octave-doc", draft, "Leave out the rows that read its manual.");
    return join(draft, "usr/share/doc/octave");
  });
  return join(folder, "octave.pdf");
}

async function unpackDebianPackage(name: string, emptyFolder: string, advice: string): Promise<void> {
  await run(["apt-get", "download", name], emptyFolder).catch((cause) => {
    throw new Error(`apt-get could not fetch ${name}, which is in Debian 12. ${advice}`, { cause });
  });
  const [archive] = Deno.readDirSync(emptyFolder);
  await run(["dpkg-deb", "--extract", archive.name, "."], emptyFolder);
}

/** Gives a folder in the cache, and makes it if it is missing. `make` works in a draft folder and returns the path to
 * keep, so an interrupted download is never mistaken for a complete one. */
async function cached(name: string, make: (draft: string) => Promise<string>): Promise<string> {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  console.error(`Fetching ${folder}`);
  Deno.mkdirSync(CACHE, { recursive: true });
  const draft = Deno.makeTempDirSync({ dir: CACHE, prefix: "draft-" });
  try {
    Deno.renameSync(await make(draft), folder);
    return folder;
  } finally {
    if (existsSync(draft)) Deno.removeSync(draft, { recursive: true });
  }
}
