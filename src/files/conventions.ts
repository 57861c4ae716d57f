// What a project's .editorconfig and .gitattributes ask of a file.
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { readBytes, stat } from "../disk/reading.ts";
import { compileGlobs } from "../text/glob/glob.ts";
import type { LineEnding } from "../text/line_endings.ts";
import type { FileContext } from "./context.ts";
import { parseEditorConfig, parseGitAttributes, type ProjectConfig } from "./project_config.ts";

export type ConventionsContext = Pick<FileContext, "policy" | "settings">;

const ENDINGS: ReadonlyMap<string, LineEnding> = new Map([["lf", "\n"], ["crlf", "\r\n"], ["cr", "\r"]]);

/** The text of a config. It is only advice, so one that is absent, unreadable, huge or special counts as empty. */
function readConfig({ policy }: ConventionsContext, folder: AllowedPath, name: string): string {
  try {
    const file = policy.child(folder, name, false);
    const info = policy.permits(file, "read") ? stat(file) : undefined;
    return info?.kind === "file" && info.size <= LIMITS.conventionsFile.value
      ? new TextDecoder().decode(readBytes(file))
      : "";
  } catch {
    return "";
  }
}

/** The values of `keys` for a file, from the configs called `name` between it and the edge of the roots. */
function lookUp(
  context: ConventionsContext,
  path: AllowedPath,
  { name, parse, keys }: { name: string; parse: (text: string) => ProjectConfig; keys: string[] },
): Record<string, string | undefined> {
  const { policy } = context;
  let found: Record<string, string> = {};
  for (let folder = policy.parent(path); folder; folder = policy.parent(folder)) {
    const { root, sections } = parse(readConfig(context, folder, name));
    const below = path.real.slice(folder.real.length);
    const relative = (path.real.startsWith("/") ? below : below.replaceAll("\\", "/")).replace(/^\//, "");
    for (const { glob, settings } of sections.toReversed()) {
      if (!keys.some((key) => key in settings && !(key in found))) continue;
      const globs = compileGlobs([glob]);
      if (globs.matches({ relative, isFolder: false })) found = { ...settings, ...found };
    }
    if (root) break;
  }
  return found;
}

function editorConfig(context: ConventionsContext, path: AllowedPath): Record<string, string | undefined> {
  return lookUp(context, path, { name: ".editorconfig", parse: parseEditorConfig, keys: ["charset", "end_of_line"] });
}

/** The encodings that .editorconfig and .gitattributes give a file, in that order. */
export function declaredEncodings(context: ConventionsContext, path: AllowedPath): string[] {
  const key = "working-tree-encoding";
  const git = lookUp(context, path, { name: ".gitattributes", parse: parseGitAttributes, keys: [key] });
  return [editorConfig(context, path).charset, git[key]].flatMap((label) => label || []);
}

/** The charset and line ending for a new file. Where the two disagree, git wins: a checkout would impose its ending anyway. */
export function conventionsFor(
  context: ConventionsContext,
  path: AllowedPath,
): { charset?: string; ending?: LineEnding } {
  const editor = editorConfig(context, path);
  const git = lookUp(context, path, { name: ".gitattributes", parse: parseGitAttributes, keys: ["eol", "text"] });
  const gitEnding = git.text === "false" ? undefined : ENDINGS.get(git.eol ?? "");
  return { charset: editor.charset || undefined, ending: gitEnding ?? ENDINGS.get(editor.end_of_line ?? "") };
}
