// Turns the header of one file in a unified diff into what is to be done.
import { type FilePatch, type Hunk, patchFailed } from "./model.ts";
import { candidateNames, gitName, headerName, isDatedAbsent, unquote } from "./names.ts";

export const GIT_FIELD =
  /^((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.*)$/s;
const LINK_MODE = "120000";
const SUBMODULE_MODE = "160000";

/** One file's part of a diff, as written. */
export interface Section {
  gitLine?: string;
  fields: Record<string, string | undefined>;
  /** The `---` and `+++` lines. */
  pair?: [string, string];
  hunks: Hunk[];
  commit: number;
}

function namesOf({ gitLine, pair }: Section): string[] {
  const name = gitLine && gitName(gitLine);
  const [old, next] = pair?.map(headerName) ?? [];
  if (name && [old, next].every((other) => other?.endsWith(name.trimEnd()) ?? true)) return [name];
  if (name && [old, next].includes(name)) return [name];
  if (old || next) return candidateNames(old, next);
  if (!gitLine && !pair) return [];
  throw patchFailed(`No file name can be read from ${gitLine ?? pair![0]}.`, "Name it on a --- and a +++ line.");
}

function actionOf({ fields, pair, hunks }: Section): FilePatch["action"] {
  const isAbsent = (line: string | undefined, onlyMark: string): boolean =>
    line !== undefined && (headerName(line) === undefined ||
      (isDatedAbsent(line) && hunks.every(({ lines }) => lines.every(({ mark }) => mark === onlyMark))));
  if (fields["new file mode"] || isAbsent(pair?.[0], "+")) return "create";
  return fields["deleted file mode"] || isAbsent(pair?.[1], "-") ? "delete" : "update";
}

function subjectOf(section: Section): Pick<FilePatch, "action" | "names" | "to"> {
  for (const action of ["rename", "copy"] as const) {
    const [from, to] = [section.fields[`${action} from`], section.fields[`${action} to`]];
    if (from && to) return { action, names: [unquote(from)], to: unquote(to) };
    if (from || to) throw patchFailed(`The ${action} of ${from ?? to} has one end only.`, "Give its from and its to.");
  }
  return { action: actionOf(section), names: namesOf(section) };
}

export function interpret(section: Section): FilePatch {
  const { fields, hunks, commit } = section;
  const subject = subjectOf(section);
  const newMode = (fields["new mode"] ?? fields["new file mode"])?.trim();
  const oldMode = (fields["old mode"] ?? fields["deleted file mode"] ?? fields.index?.split(" ")[1])?.trim();
  const modes = [oldMode, newMode].filter((mode) => mode !== undefined);
  const [name] = subject.names;
  if (modes.includes(SUBMODULE_MODE)) {
    throw patchFailed(`${name} is a submodule, which a patch cannot change.`, "Leave it out, and update it with git.");
  }
  const isLink = modes.includes(LINK_MODE);
  if (!modes.every((mode) => isLink ? mode === LINK_MODE : /^(100)?[0-7]{3}$/.test(mode))) {
    throw patchFailed(
      `${name} cannot take the mode ${modes.join(" to ")}.`,
      "Use 100644 or 100755. To turn a file into a link (120000) or back, delete it and create it.",
    );
  }
  const executable = newMode && !isLink ? (parseInt(newMode, 8) & 0o100) !== 0 : undefined;
  return { ...subject, hunks, isLink, executable, commit };
}
