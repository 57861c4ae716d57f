// Finds where a path really leads, whether or not it exists.
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { Machine, Root } from "../base/machine.ts";
import { checkWindowsName } from "./names.ts";
import { below, foldCase, foldWidely, hasWindowsNames, isInside, isOnWindowsVolume, pathsOf } from "./paths.ts";
import { normalWindowsPath } from "./spelling.ts";
import type { Probes, Volumes } from "./volumes.ts";

/** The tree as a plan will leave it, where that differs from the disk. */
export interface PlannedView {
  /** What the plan puts at a real path: a link, something else or nothing, or undefined to leave it to the disk. */
  plannedAt(real: string): { linkTarget?: string } | undefined;
}

export interface LocateOptions {
  /** Whether a link in the last segment stands for its target. */
  follow: boolean;
  view?: PlannedView;
}

export class Locator {
  constructor(
    private readonly machine: Machine,
    private readonly roots: readonly Root[],
    private readonly probes: Probes,
    private readonly volumes: Volumes,
    private readonly realPathOutside: (path: string) => Promise<string | undefined>,
  ) {}

  /** The real location of an absolute path, or undefined if it leads out of the roots. */
  async locate(absolute: string, { follow, view }: LocateOptions): Promise<string | undefined> {
    let pending = absolute;
    /** The rest of a link's target, from a `..` on. It applies once `pending` has been located. */
    let climb: string[] = [];
    for (let links = 0; links <= LIMITS.links.value; links++) {
      const followsLast = follow || climb.length > 0;
      const entry = this.#enter(pending, followsLast) ?? await this.#enterFromOutside(pending, followsLast);
      if (!entry && climb.length === 0) return undefined;
      const names = entry?.names ?? [];
      let current = entry?.root.real ?? pending;
      let target: string | undefined;
      while (target === undefined && names.length > 0) {
        const child = this.#child(current, names.shift()!, view);
        if (names.length > 0 || followsLast) target = child.linkTarget;
        if (target === undefined) current = child.path;
      }
      if (target === undefined && climb.length === 0) return current;
      [pending, climb] = this.#followLink(current, target ?? ".", [...names, ...climb]);
    }
    throw new ToolError("IO", "The path leads into a loop of links.", "Remove one of the links with delete_file.");
  }

  /** The root that a spelling starts in, and the names below it. */
  #enter(path: string, follow: boolean): { root: Root; names: string[] } | undefined {
    for (const root of this.roots) {
      for (const folder of [root.real, root.given]) {
        if (!isInside(folder, path, this.machine)) continue;
        const rest = below(folder, path, this.machine);
        if (rest !== "" || follow || folder === root.real || !this.#holds(folder)) {
          return { root, names: rest === "" ? [] : rest.split(pathsOf(this.machine).sep) };
        }
      }
    }
  }

  /** Whether a root's link is itself an entry of another root. */
  #holds(link: string): boolean {
    return this.roots.some((root) => isInside(root.real, link, this.machine));
  }

  /** A spelling that starts outside can still lead inside: through a link, an 8.3 name or another letter case. */
  async #enterFromOutside(path: string, follow: boolean): Promise<{ root: Root; names: string[] } | undefined> {
    const paths = pathsOf(this.machine);
    // Looking at a share would send the user's credentials to whatever host the caller named.
    if (path.startsWith("\\\\")) return undefined;
    const segments = below(paths.parse(path).root, path, this.machine).split(paths.sep);
    for (let count = 1; count <= segments.length - (follow ? 0 : 1); count++) {
      const real = await this.realPathOutside(paths.join(paths.parse(path).root, ...segments.slice(0, count)));
      if (real === undefined) return undefined;
      const entry = this.#enter(this.#normal(real), true);
      if (entry) return { root: entry.root, names: [...entry.names, ...segments.slice(count)] };
    }
  }

  /** One name below a real folder, spelled as the disk spells it. */
  #child(folder: string, name: string, view?: PlannedView): { path: string; linkTarget?: string } {
    const paths = pathsOf(this.machine);
    // A link can lead onto a Windows volume, or to a name that the caller never spelled.
    if (hasWindowsNames(folder, this.machine)) checkWindowsName(name);
    const planned = view?.plannedAt(paths.join(folder, name));
    if (planned) {
      const unaliased = isOnWindowsVolume(folder, this.machine) ? this.#refuseAlias(folder, name) : name;
      return { path: paths.join(folder, unaliased), ...planned };
    }
    const path = paths.join(folder, this.#nameOnDisk(folder, name));
    return { path, ...view?.plannedAt(path) ?? { linkTarget: this.probes.linkTarget(path) } };
  }

  #nameOnDisk(folder: string, name: string): string {
    const paths = pathsOf(this.machine);
    const path = paths.join(folder, name);
    const caseless = this.volumes.ignoresCase(folder) ?? true;
    if (!caseless && /^[ -~]*$/.test(name)) return name;
    const kind = this.probes.kindAt(path);
    if (kind === undefined) return uniqueMatch(name, this.probes.namesIn(folder), (text) => text.normalize()) ?? name;
    if (!caseless) return name;
    // Linux's realpath repeats the letter case that it was given, so there only a listing tells.
    const resolved = kind === "link" || this.machine.os === "linux" ? undefined : this.probes.realPath(path);
    if (resolved !== undefined) return paths.basename(resolved);
    const listed = this.probes.namesIn(folder);
    return uniqueMatch(name, listed, (text) => foldCase(text.normalize())) ??
      uniqueMatch(name, listed, (text) => foldCase(foldWidely(text))) ??
      this.#refuseAlias(folder, name);
  }

  /** A name that exists but is in no listing may be an alias, which could hide what the rules look for. */
  #refuseAlias(folder: string, name: string): string {
    // An 8.3 name, or one with the trailing dot or space that FAT drops.
    if (!/~\d|[. ]$/.test(name)) return name;
    throw new ToolError(
      "NOT_ALLOWED",
      `${name} is a short name or another alias that cannot be expanded here.`,
      `Copy the full name from a listing of ${folder}.`,
    );
  }

  /** Splits before a `..` that follows a name, which could be a link. Only Windows drops such a pair without looking at the disk. */
  #followLink(folder: string, target: string, rest: string[]): [pending: string, climb: string[]] {
    const paths = pathsOf(this.machine);
    if (this.machine.os === "windows") return [paths.join(normalWindowsPath(target, folder), ...rest), []];
    const segments = [...target.split("/"), ...rest];
    const firstName = segments.findIndex((segment) => !/^\.{0,2}$/.test(segment));
    const up = firstName < 0 ? -1 : segments.indexOf("..", firstName);
    const climb = up < 0 ? [] : segments.splice(up);
    return [paths.resolve(folder, segments.join("/")), climb];
  }

  #normal(real: string): string {
    return this.machine.os === "windows" ? normalWindowsPath(real, real) : real;
  }
}

/** `name` if the folder lists it, else the one listed name that equals it in `form`. */
function uniqueMatch(name: string, names: string[], form: (text: string) => string): string | undefined {
  if (names.includes(name)) return name;
  const wanted = form(name);
  const matches = names.filter((other) => form(other) === wanted);
  return matches.length === 1 ? matches[0] : undefined;
}
