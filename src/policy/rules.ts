// Which rule covers a path: the owner's, the built-in ones, and the server's own files.
import type { Machine, Root } from "../base/machine.ts";
import { RULE_LEVELS } from "../base/settings.ts";
import type { Restriction } from "../disk/allowed_path.ts";
import type { CoreSetup } from "../threads/core_messages.ts";
import { type IgnoreLine, parseIgnoreLines } from "../text/glob/gitignore.ts";
import { compileName } from "../text/glob/wildmatch.ts";
import { below, foldWidely, isInside, pathsOf } from "./paths.ts";
import { toAbsolute } from "./spelling.ts";
import { readingsOf } from "./typed.ts";
import type { Volumes } from "./volumes.ts";

/** Names of temporary files that a change has in flight. */
export const TEMP_PREFIX = ".fencefs~";

const SECRET_NAME = String.raw`\.env(\.[^/]*)?(?<!\.(example|sample|template)|\.env\.d\.ts)|[^/]*\.(pem|key|p12|pfx)` +
  String.raw`|id_(rsa|dsa|ecdsa|ed25519|xmss)([_-][^/.]*)?|\.ssh|\.aws|[._]netrc|\.git-credentials`;
const SECRET = new RegExp(`(^|/)(${SECRET_NAME})(/|$)`, "i");
const GIT = /(^|\/)\.git(\/|$)/i;
// Submodules and linked worktrees keep their own config and objects deeper inside .git.
const GIT_PRIVATE = /(^|\/)\.git\/((modules|worktrees)\/.+\/)?(config(\.[^/]*)?|objects)(\/|$)/i;
/** A cheap test that lets nearly every path skip the three above. */
const MAY_BE_BUILT_IN = /(^|\/)([._]|id_)|\.(pem|key|p12|pfx)|[^ -~]/i;

export function stricter(a: Restriction | undefined, b: Restriction | undefined): Restriction | undefined {
  if (!a || !b) return a ?? b;
  const lead = RULE_LEVELS.indexOf(b.level) - RULE_LEVELS.indexOf(a.level);
  return lead > 0 || (lead === 0 && b.source === "owner") ? b : a;
}

/** Gitignore-style patterns under one root. A match on a folder covers all that is in it. */
class Patterns {
  readonly #exact: IgnoreLine[];
  readonly #caseless: IgnoreLine[];

  /** `ignoresCaseAt` may look at the disk, so it is asked only about a path that matches in another case. */
  constructor(patterns: string[], private readonly ignoresCaseAt: (relative: string) => boolean) {
    const lines = patterns.map(asIgnoreLine);
    this.#exact = parseIgnoreLines(lines);
    // Folding can change a name's length, which `?` counts, so the unfolded forms are tried as well.
    this.#caseless = parseIgnoreLines([...new Set([...lines, ...lines.map(foldWidely)])], true);
  }

  cover(relative: string): boolean {
    if (this.#exact.length + this.#caseless.length === 0) return false;
    const path = relative.normalize();
    if (covers(this.#exact, path)) return true;
    return (covers(this.#caseless, path) || covers(this.#caseless, foldWidely(path))) && this.ignoresCaseAt(relative);
  }
}

/** Drops the BOM or line ending of a pasted pattern. Unlike in git, `a\/**` covers the folder itself too. */
function asIgnoreLine(pattern: string): string {
  const line = pattern.replace(/^\ufeff|\r$|\r?\n[\r\n ]*$/g, "");
  return line.replace(/^(!?)\/?(.*[^\\])\\\/\*\*+$/, "$1/$2/");
}

/** Whether the lines ignore `path` or a folder above it. A folder's path ends in a slash. */
function covers(lines: readonly IgnoreLine[], path: string): boolean {
  const names = path.split("/");
  const folder: string[] = [];
  for (const [depth, name] of names.entries()) {
    if (name === "") continue;
    if (lines.find((line) => line.matches(folder, 0, name, depth < names.length - 1))?.ignores) return true;
    folder.push(name);
  }
  return false;
}

interface RootRules {
  root: Root;
  /** Strictest first. */
  owner: [Restriction, Patterns][];
  allowedSecrets: Patterns;
  /** The root's own path, if a built-in rule covers it and so all that is in it. Else empty. */
  coveredPrefix: string;
}

export class Rules {
  readonly hasOwnerRules: boolean;
  /** Whether some rule depends on the folder that a file is in, and not on its name alone. */
  readonly dependOnPlace: boolean;
  /** The store, the rules file and the log folder, which no tool sees. */
  readonly serverFiles: readonly string[];
  readonly #machine: Machine;
  readonly #secretsAllowed: boolean;
  readonly #byRoot: RootRules[];

  constructor(
    { settings, machine, roots, store }: Pick<CoreSetup, "settings" | "machine" | "roots" | "store">,
    volumes: Volumes,
  ) {
    this.#machine = machine;
    this.#secretsAllowed = settings.allowAllSecrets;
    this.hasOwnerRules = settings.rules.some((rule) => rule.level !== "normal");
    this.dependOnPlace = this.hasOwnerRules || settings.allowedSecrets.length > 0;
    this.serverFiles = [store.path, settings.rulesFile ?? "", settings.logDir ?? ""].filter((path) => path !== "");
    this.#byRoot = roots.map((root) => {
      const real = (relative: string): string => pathsOf(machine).join(root.real, relative);
      // In doubt a rule that closes ignores case, and one that opens does not. On macOS the first always does.
      const mayIgnoreCase = (relative: string): boolean =>
        machine.os === "darwin" || volumes.mayIgnoreCaseOnWay(root.real, real(relative));
      const ignoresCase = (relative: string): boolean => volumes.ignoresCase(real(relative)) === true;
      const compile = (patterns: string[], ignoresCaseAt: (relative: string) => boolean): Patterns =>
        new Patterns(
          patterns.flatMap((typed) => readingsOf(typed, machine.os)).flatMap((it) => patternsUnder(root, it, machine)),
          ignoresCaseAt,
        );
      const owner = RULE_LEVELS.slice(1).reverse().map((level): [Restriction, Patterns] => [
        { level, source: "owner" },
        compile(settings.rules.filter((rule) => rule.level === level).map((rule) => rule.pattern), mayIgnoreCase),
      ]);
      const prefix = `${withSlashes(root.real, machine)}/`;
      return {
        root,
        owner: this.hasOwnerRules ? owner : [],
        allowedSecrets: compile(settings.allowedSecrets, ignoresCase),
        coveredPrefix: GIT.test(prefix) || SECRET.test(prefix) ? prefix : "",
      };
    });
  }

  /** The strictest rule on `path` or an ancestor, under every root that holds it. */
  restrictionOn(path: string, isFolder: boolean): Restriction | undefined {
    if (path.includes(TEMP_PREFIX) || this.serverFiles.some((file) => isInside(file, path, this.#machine))) {
      return { level: "hidden", source: "server" };
    }
    let found: Restriction | undefined;
    for (const rules of this.#byRoot) {
      const relative = this.#relative(rules.root, path, isFolder);
      if (relative === undefined) continue;
      found = stricter(found, rules.owner.find(([, patterns]) => patterns.cover(relative))?.[0]);
      if (rules.coveredPrefix || MAY_BE_BUILT_IN.test(relative)) {
        found = stricter(found, this.#builtIn(relative, rules));
      }
    }
    return found;
  }

  /** True even where a built-in rule is stricter than the owner's. */
  ownerCovers(path: string, isFolder: boolean): boolean {
    return this.#byRoot.some(({ root, owner }) =>
      owner.some(([, patterns]) => patterns.cover(this.#relative(root, path, isFolder) ?? ""))
    );
  }

  /** As gitignore patterns see it: with slashes, and one more at the end of a folder. */
  #relative(root: Root, path: string, isFolder: boolean): string | undefined {
    const folder = [root.real, root.given].find((spelling) => isInside(spelling, path, this.#machine));
    if (folder === undefined) return undefined;
    const relative = withSlashes(below(folder, path, this.#machine), this.#machine);
    return isFolder && relative ? `${relative}/` : relative;
  }

  #builtIn(relative: string, rules: RootRules): Restriction | undefined {
    const path = rules.coveredPrefix + foldWidely(relative);
    if (GIT_PRIVATE.test(path)) return { level: "protected", source: "git" };
    if (!this.#secretsAllowed && relative !== "" && SECRET.test(path) && !rules.allowedSecrets.cover(relative)) {
      return { level: "protected", source: "secret" };
    }
    return GIT.test(path) ? { level: "read_only", source: "git" } : undefined;
  }
}

function withSlashes(path: string, machine: Machine): string {
  return machine.os === "windows" ? path.replaceAll("\\", "/") : path;
}

/** The gitignore lines that `pattern` means under one root. `/x` may be anchored or absolute, so it counts as both. */
function patternsUnder(root: Root, pattern: string, machine: Machine): string[] {
  const lines = [withSlashes(pattern, machine).replace(/^\.\//, "/").replace(/^#/, "\\#")];
  const absolute = pathsOf(machine).normalize(
    inWsl(pattern, machine).replace(/^~(?=[\\/]|$)/, () => machine.home ?? "~"),
  );
  for (const folder of new Set([root.real, root.given])) {
    if (/^~([\\/]|$)/.test(pattern) && machine.home && isInside(machine.home, folder, machine)) {
      const names = withSlashes(below(machine.home, folder, machine), machine).split("/").filter(Boolean);
      lines.push(...remainders(withSlashes(pattern, machine).split("/").slice(1), names, machine.os !== "linux"));
    }
    if (!isInside(folder, absolute, machine)) continue;
    const relative = withSlashes(below(folder, absolute, machine), machine) || "*";
    // A real path such as app/[slug] is not meant as a glob.
    lines.push(`/${relative}`, `/${relative.replace(/[[\]]/g, "\\$&")}`);
  }
  return lines.map((line) => line.normalize());
}

/** In WSL, a rule may name a Windows drive, as a root may. */
function inWsl(pattern: string, machine: Machine): string {
  if (!machine.wslDistro || !/^[a-z]:[\\/]/i.test(pattern)) return pattern;
  try {
    return toAbsolute(pattern, { machine, base: "/" });
  } catch {
    // The drive is not mounted, so nothing on it can be reached.
    return pattern;
  }
}

/** The anchored lines that are left of a glob's segments below the folder `names`. A match on the way covers it all. */
function remainders(segments: string[], names: string[], ignoreCase: boolean): string[] {
  const [first, ...rest] = segments;
  if (!first) return ["/*"];
  if (names.length === 0) return [`/${segments.join("/")}`];
  if (first === "**") {
    return [...remainders(rest, names, ignoreCase), ...remainders(segments, names.slice(1), ignoreCase)];
  }
  return compileName(first, ignoreCase)(names[0]) ? remainders(rest, names.slice(1), ignoreCase) : [];
}
