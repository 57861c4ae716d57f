// Reads the git ignore files that bear on a root from outside it, where the core cannot reach.
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { LIMITS } from "../../base/limits.ts";
import { isGranted, readEnv } from "../../base/permissions.ts";
import type { OuterIgnores } from "../../threads/broker_messages.ts";
import { isReadable, isWritable, type Scope } from "../scope.ts";
import { realOrNothing } from "./real_or_nothing.ts";

const EXCLUDES_FILE = /^\s*excludesfile\s*=\s*(?:"(.*)"|([^#;\r\n]*))/gim;

export function outerIgnores(root: string, scope: Scope): OuterIgnores {
  if (root !== resolve(root) || !isReadable(root, scope)) return { above: [] };
  const global = globalIgnoreFile(scope);
  const folders = [root];
  while (!infoOf(join(folders[0], ".git"))) {
    if (dirname(folders[0]) === folders[0]) return { global, above: [] };
    folders.unshift(dirname(folders[0]));
  }
  const names = relative(folders[0], root).split(sep);
  const above = folders.slice(0, -1).map((folder, depth) => ({
    files: [".git/info/exclude", ".gitignore"].flatMap((name) => readSmall(join(folder, name)) ?? []),
    next: names[depth],
  }));
  return { global, above };
}

/** The file that `core.excludesFile` names in the user's own config, or else git's default one. */
function globalIgnoreFile(scope: Scope): Uint8Array | undefined {
  const { home } = scope.machine;
  if (!home) return undefined;
  const folder = join(readEnv("XDG_CONFIG_HOME") || join(home, ".config"), "git");
  const only = readEnv("GIT_CONFIG_GLOBAL");
  const configs = (only ? [only] : [join(folder, "config"), join(home, ".gitconfig")])
    .flatMap((path) => realOrNothing(path) ?? []);
  const text = configs.map((path) => new TextDecoder().decode(readSmall(path))).join("\n");
  const named = [...text.matchAll(EXCLUDES_FILE)].map(([, quoted, bare]) => quoted ?? bare.trim()).at(-1);
  const real = realOrNothing(named?.replace(/^~(?=[\\/])/, () => home) ?? join(folder, "ignore"));
  if (!real) return undefined;
  // An agent that can edit the config must not learn the lines of any file it likes from what a walk leaves out.
  const isSteerable = [home, ...configs].some((path) => isWritable(path, scope));
  return isSteerable && !/ignore|exclude/i.test(basename(real)) ? undefined : readSmall(real);
}

function infoOf(path: string): Deno.FileInfo | undefined {
  try {
    return isGranted({ name: "read", path }) ? Deno.lstatSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** As in git, a link or a file that cannot be read counts as absent. */
function readSmall(path: string): Uint8Array | undefined {
  const info = infoOf(path);
  try {
    return info?.isFile && info.size <= LIMITS.ignoreFile.value ? Deno.readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
