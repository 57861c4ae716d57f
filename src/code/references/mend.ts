// Rewrites a relative import or link after a move, in the style that it was written in. Paths have slashes.
import { posix } from "node:path";

/** A file or folder's absolute paths. */
export interface Move {
  from: string;
  to: string;
}

/** Whether there was a file at a path before the move. */
export type WasFile = (path: string) => boolean;

export const SCRIPT_SUFFIX = /(\.d)?\.([cm]?[jt]s|[jt]sx)$/;
const IMPLIED = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json", ".vue", ".svelte"];
/** TypeScript's imports name the file that the compiler will write. */
const SOURCES: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".d.ts"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};

export function moved(path: string, { from, to }: Move): string {
  return path === from || path.startsWith(`${from}/`) ? to + path.slice(from.length) : path;
}

function beside(file: string, relative: string): string {
  return posix.join(posix.dirname(file), relative).replace(/(?<=.)\/$/, "");
}

function relativeFrom(file: string, target: string): string {
  // The slashes keep a Windows path from being read as a relative one.
  return posix.relative(`/${posix.dirname(file)}`, `/${target}`);
}

/** `file` is where the importer was before the move. Any specifier but a relative one is returned as it is. */
export function mendImport(specifier: string, file: string, move: Move, wasFile: WasFile): string {
  const [, path, query] = /^(\.\.?(?:\/[^?]*)?)(\?.*)?$/.exec(specifier) ?? [];
  if (!path) return specifier;
  const wanted = afterMove(beside(file, path), /(^|\/)\.{0,2}$/.test(path), move, wasFile);
  const importer = moved(file, move);
  if (beside(importer, path) === wanted) return specifier;
  const relative = relativeFrom(importer, wanted);
  const dotted = /^\.\.(\/|$)/.test(relative) ? relative : relative ? `./${relative}` : ".";
  return dotted +
    (path.endsWith("/") && !wasFile(wanted) && posix.basename(wanted) === posix.basename(beside(file, path))
      ? "/"
      : "") +
    (query ?? "");
}

/** The absolute path that a specifier must spell after the move, given the one that it spelled before. */
function afterMove(spelled: string, isFolder: boolean, move: Move, wasFile: WasFile): string {
  const suffix = posix.extname(spelled);
  const compiled = (path: string): string => path.replace(/(\.d)?\.([cm]?)tsx?$/, suffix === ".jsx" ? suffix : ".$2js");
  if (!isFolder && wasFile(spelled)) {
    const target = moved(spelled, move);
    return suffix in SOURCES ? compiled(target) : target;
  }
  const source = SOURCES[suffix]?.map((other) => spelled.slice(0, -suffix.length) + other).find(wasFile);
  if (source) return compiled(moved(source, move));
  const withSuffix = (path: string): string | undefined => IMPLIED.map((implied) => path + implied).find(wasFile);
  const bare = (path: string): string => {
    const target = moved(path, move);
    const implied = path.endsWith(".d.ts") ? ".d.ts" : posix.extname(path);
    return target.endsWith(implied) ? target.slice(0, -implied.length) : target.replace(/(\.d)?\.[jt]sx?$/, "");
  };
  const named = isFolder ? undefined : withSuffix(spelled);
  if (named) return bare(named);
  const index = withSuffix(`${spelled}/index`);
  if (!index) return moved(spelled, move);
  const folder = bare(index).replace(/\/index$/, "");
  // A file of the folder's name would be found first.
  return folder !== spelled && withSuffix(folder) && folder !== bare(index) ? bare(index) : folder;
}

/** As `mendImport`, for the target of a Markdown link. */
export function mendLink(link: string, file: string, move: Move): string {
  const [, written, rest] = /^([^#?]*)(.*)$/s.exec(link)!;
  if (written === "" || /^([a-z][a-z\d+.-]*:|[/{$])/i.test(written)) return link;
  const path = decoded(written);
  const wanted = moved(beside(file, path), move);
  const importer = moved(file, move);
  if (beside(importer, path) === wanted) return link;
  const relative = relativeFrom(importer, wanted) || ".";
  const lead = path.startsWith("./") && !relative.startsWith(".") ? "./" : "";
  const unsafe = written.includes(" ") ? /[%#?<>]/g : /[%#?<> ()]/g;
  const encoded = relative.replace(unsafe, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return lead + encoded + (path.endsWith("/") ? "/" : "") + rest;
}

export function decoded(link: string): string {
  try {
    return decodeURIComponent(link);
  } catch {
    return link;
  }
}
