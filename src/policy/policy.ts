import { ToolError } from "../base/errors.ts";
import type { Machine, Root } from "../base/machine.ts";
import { RULE_LEVELS, type RuleLevel } from "../base/settings.ts";
import { type AllowedPath, grant } from "../disk/allowed_path.ts";
import * as diskProbes from "../disk/probe.ts";
import { type Kind, list, notAFile, stat, type Stats } from "../disk/reading.ts";
import { nearest } from "../text/nearest.ts";
import type { BrokerService, OuterIgnores } from "../threads/broker_messages.ts";
import type { CoreSetup, HostService } from "../threads/core_messages.ts";
import { Locator, type PlannedView } from "./locate.ts";
import { checkWindowsName, lookAlikeDifference } from "./names.ts";
import { below, isInside, isOnWindowsVolume, pathsOf } from "./paths.ts";
import * as refusals from "./refusals.ts";
import { Rules, stricter } from "./rules.ts";
import { toAbsolute, withSlashes } from "./spelling.ts";
import { type Probes, Volumes } from "./volumes.ts";

/**
 * What a caller wants to do with a path. "list" sees that it exists; "read" sees its content or entries. "append" adds
 * to a file or makes one. "create" and "remove" are the two ends of a move, and mean a link itself.
 */
export type Access = "list" | "read" | "append" | "write" | "create" | "remove";

const STRICTEST_LEVEL: Record<Access, RuleLevel> = {
  list: "protected",
  read: "read_only",
  append: "append_only",
  write: "normal",
  create: "normal",
  remove: "normal",
};

export interface ResolveOptions {
  follow?: boolean;
  /** The folder that a relative path starts in, if not the workspace. */
  base?: AllowedPath;
  view?: PlannedView;
}

export interface Entry {
  name: string;
  kind: Kind;
  path: AllowedPath;
}

/** The inner fence: decides what each path may be used for. */
export class Policy {
  readonly roots: readonly Root[];
  readonly machine: Machine;
  readonly volumes: Volumes;
  readonly #aliases: Readonly<Record<string, string>>;
  readonly #rules: Rules;
  readonly #probes: Probes;
  readonly #locator: Locator;
  readonly #innermostFirst: readonly Root[];
  readonly #sep: string;

  constructor(
    setup: Pick<CoreSetup, "settings" | "machine" | "roots" | "store">,
    host: Pick<HostService, "realPath">,
    probes: Probes = diskProbes,
    private readonly broker?: Pick<BrokerService, "outerIgnores">,
  ) {
    this.#probes = probes;
    this.roots = setup.roots;
    this.machine = setup.machine;
    this.#aliases = setup.settings.aliases;
    this.#sep = pathsOf(this.machine).sep;
    this.volumes = new Volumes(this.machine, probes);
    this.#rules = new Rules(setup, this.volumes);
    this.#innermostFirst = this.roots.toSorted((a, b) => b.real.length - a.real.length);
    const usable = this.#innermostFirst.filter((root) => !root.problem);
    this.#locator = new Locator(this.machine, usable, probes, this.volumes, (path) => host.realPath(path));
  }

  /** The ignore files outside `root`, which only the broker can read. */
  outerIgnores(root: AllowedPath): Promise<OuterIgnores> | undefined {
    return this.broker?.outerIgnores(root.real);
  }

  get hasOwnerRules(): boolean {
    return this.#rules.hasOwnerRules;
  }

  /** Checks a path from a caller, which need not exist. */
  async resolve(input: string, access: Access, options: ResolveOptions = {}): Promise<AllowedPath> {
    const { machine, roots } = this;
    if (roots.length === 0) throw refusals.noRoots();
    const base = options.base?.real ?? roots[0].real;
    const spelling = { machine, roots, base, aliases: options.base ? {} : this.#aliases };
    let given = toAbsolute(input, spelling);
    const slashed = withSlashes(input, machine);
    if (slashed !== undefined && !await this.#visibleKind(given)) {
      const meant = toAbsolute(slashed, spelling);
      const startsAsOnWindows = /^\.\.?\\/.test(input);
      if (startsAsOnWindows || await this.#visibleKind(pathsOf(machine).dirname(meant)) === "dir") given = meant;
    }
    if (isOnWindowsVolume(given, machine)) {
      below(pathsOf(machine).parse(given).root, given, machine).split(this.#sep).forEach(checkWindowsName);
    }
    const follow = options.follow ?? (access !== "create" && access !== "remove");
    const real = await this.#locator.locate(given, { follow, view: options.view });
    if (real === undefined) {
      const unavailable = roots.find((root) => root.problem && isInside(root.given, given, machine));
      throw unavailable ? refusals.rootUnavailable(unavailable) : refusals.outsideRoots(input, roots);
    }
    const isFolder = this.#isFolder(real);
    let restriction = this.#rules.restrictionOn(real, isFolder);
    if (given !== real) restriction = stricter(restriction, this.#rules.restrictionOn(given, isFolder));
    // A link to a hidden file must not give its name away.
    const shown = this.show(restriction?.level === "hidden" ? given : real);
    const path = grant({ real, given, shown, restriction });
    this.require(path, access);
    return path;
  }

  /** What is at an absolute path, if it is in a root and not hidden. */
  async #visibleKind(given: string): Promise<Kind | undefined> {
    const real = await this.#locator.locate(given, { follow: true });
    if (real === undefined || this.at(real)?.restriction?.level === "hidden") return undefined;
    return this.#probes.kindAt(real);
  }

  permits(path: AllowedPath, access: Access): boolean {
    const level = path.restriction?.level;
    if (level && RULE_LEVELS.indexOf(level) > RULE_LEVELS.indexOf(STRICTEST_LEVEL[access])) return false;
    return access === "list" || access === "read" || this.rootOf(path.real)?.access !== "read";
  }

  /** Throws the reason, unless `permits`. */
  require(path: AllowedPath, access: Access): void {
    if (access === "remove") this.#requireMovable(path);
    if (this.permits(path, access)) return;
    if (path.restriction?.level === "hidden") throw this.notFound(path);
    throw path.restriction ? refusals.restricted(path, path.restriction) : refusals.readOnlyRoot(path);
  }

  #requireMovable(path: AllowedPath): void {
    const holds = (other: string): boolean => isInside(path.real, other, this.machine);
    if (path.restriction?.level === "hidden") return;
    if (this.roots.some((root) => holds(root.real) || holds(root.given))) {
      throw refusals.cannotMoveWhole(path, "it is a root or holds one");
    }
    if (this.#rules.serverFiles.some(holds)) throw refusals.cannotMoveWhole(path, "a rule covers something in it");
  }

  /** Whether moving a folder needs `keepsRules` for each entry in it. */
  get rulesDependOnPlace(): boolean {
    return this.#rules.dependOnPlace;
  }

  /** Whether an entry may go along with its folder. `from` or `to` is absent for the trash. */
  keepsRules(from: AllowedPath | undefined, to: AllowedPath | undefined, isFolder: boolean): boolean {
    if ([from, to].some((path) => path && this.#rules.ownerCovers(path.real, isFolder))) return false;
    return !from || !to || from.restriction?.source !== "secret" || to.restriction?.source === "secret";
  }

  /** The innermost usable root that holds a real path. */
  rootOf(real: string): Root | undefined {
    return this.#innermostFirst.find((root) => !root.problem && isInside(root.real, real, this.machine));
  }

  /** A real path from history or from a plan, with today's rules attached. Undefined if it is in no root. */
  at(real: string, isFolder: boolean = this.#isFolder(real)): AllowedPath | undefined {
    if (!this.rootOf(real)) return undefined;
    return grant({ real, given: real, shown: this.show(real), restriction: this.#rules.restrictionOn(real, isFolder) });
  }

  /** The folder that holds `path`. Undefined at the edge of the roots. */
  parent(path: AllowedPath): AllowedPath | undefined {
    const folder = pathsOf(this.machine).dirname(path.real);
    return folder === path.real ? undefined : this.at(folder, true);
  }

  /** One entry of a folder, as itself if it is a link. Ask `permits` before using it. */
  child(folder: AllowedPath, name: string, isFolder: boolean): AllowedPath {
    const join = (start: string): string => start.endsWith(this.#sep) ? start + name : start + this.#sep + name;
    const real = join(folder.real);
    const given = folder.given === folder.real ? real : join(folder.given);
    let restriction = this.#rules.restrictionOn(real, isFolder);
    if (given !== real) restriction = stricter(restriction, this.#rules.restrictionOn(given, isFolder));
    return grant({ real, given, shown: this.show(real), restriction });
  }

  /** What a caller may see of a folder, sorted by name. */
  entries(folder: AllowedPath): Entry[] {
    return list(folder)
      .sort((a, b) => a.name < b.name ? -1 : 1)
      .map(({ name, kind }) => ({ name, kind, path: this.child(folder, name, kind === "dir") }))
      .filter((entry) => entry.path.restriction?.level !== "hidden");
  }

  existing(path: AllowedPath): Stats {
    const info = stat(path);
    if (!info) throw this.notFound(path);
    return info;
  }

  existingFile(path: AllowedPath): Stats {
    const info = this.existing(path);
    if (info.kind !== "file") throw notAFile(path, info.kind);
    return info;
  }

  /** Hidden and absent paths get the same answer, with the near names that the caller may see. */
  notFound(path: AllowedPath): ToolError {
    const near = this.#nearNames(path.restriction?.level === "hidden" ? this.at(path.given) ?? path : path);
    const hint = near.length > 0
      ? [`Did you mean ${near.join(" or ")}?`, ...lookAlikeDifference(path.shown, near[0])].join(" ")
      : "List its folder and copy the path from there.";
    return new ToolError("NOT_FOUND", `${path.shown} does not exist.`, hint, near.length > 0 ? { near } : {});
  }

  #nearNames(missing: AllowedPath): string[] {
    const folder = this.parent(missing);
    if (!folder) return [];
    try {
      if (!this.permits(folder, "list") || this.#probes.realPath(folder.real) !== folder.real) {
        return this.#nearNames(folder);
      }
      if (!this.permits(folder, "read")) return [];
      const visible = new Map(this.entries(folder).map((entry) => [entry.name, entry.path.shown]));
      return nearest(pathsOf(this.machine).basename(missing.real), visible.keys(), 3).map((name) => visible.get(name)!);
    } catch {
      return [];
    }
  }

  /** How results name a real path. Below the workspace, slashes separate on every OS. */
  show(real: string): string {
    const workspace = this.roots[0].real;
    if (!isInside(workspace, real, this.machine)) return real;
    const relative = below(workspace, real, this.machine) || ".";
    const shown = this.#sep === "/" ? relative : relative.replaceAll("\\", "/");
    // Sent back as it is, such a first segment would mean the home folder or an alias.
    const slash = shown.indexOf("/");
    const first = slash < 0 ? shown : shown.slice(0, slash);
    return first === "~" || Object.hasOwn(this.#aliases, first) ? `./${shown}` : shown;
  }

  /** Looks at the disk only if there are owner's rules, since only a pattern such as `logs/` needs to know. */
  #isFolder(real: string): boolean {
    return this.hasOwnerRules && this.rootOf(real) !== undefined && this.#probes.kindAt(real) === "dir";
  }
}
