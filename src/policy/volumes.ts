// Finds out where the disk ignores letter case, by looking up a name that exists in another case. Nothing is written.
import type { Machine, Volume } from "../base/machine.ts";
import { isGranted } from "../base/permissions.ts";
import * as diskProbes from "../disk/probe.ts";
import type { CoreSetup } from "../threads/core_messages.ts";
import { below, foldCase, isInside, isOnWindowsVolume, pathsOf, volumeOf } from "./paths.ts";

/** The policy's disk lookups, which tests replace. */
export type Probes = typeof diskProbes;

/** Disks differ on the case of other letters, so only these are tried. */
const ASCII_LETTER = /[a-z]/i;
/** How long a folder's answer is kept. It spares a walk a probe for each file. */
const ANSWER_LIFETIME_MS = 1000;

/**
 * The machine with its `volumes`, probed at each root and on the way to the roots and the server's own files.
 * A mount inside a root is left to its first use, since one that does not answer would hold up the start.
 */
export function withVolumes(
  { machine, roots, store, settings }: Pick<CoreSetup, "machine" | "roots" | "store" | "settings">,
  probes: Probes = diskProbes,
): Machine {
  const rootFolders = roots.filter((root) => !root.problem).map((root) => root.real);
  const places = [...rootFolders, store.path, settings.rulesFile, settings.logDir].filter((place) => place) as string[];
  const answers = new Map<string, boolean | undefined>();
  const ask = (folder: string, name?: string): void => {
    if (isOnWindowsVolume(folder, machine) || answers.get(folder) !== undefined) return;
    answers.set(folder, probeCase(folder, name, machine, probes));
  };
  for (const place of places) {
    for (const [folder, name] of foldersTo(place, pathsOf(machine).parse(place).root, machine)) ask(folder, name);
  }
  for (const folder of rootFolders) ask(folder);

  const mountPoints = new Set(machine.mounts.map(({ point }) => point));
  const innerMounts = [...mountPoints].filter((point) => rootFolders.some((root) => isInside(root, point, machine)));
  const volumes: Volume[] = [];
  const probed = { ...machine, volumes };
  for (const top of [...new Set([...answers.keys(), ...innerMounts])].sort((a, b) => a.length - b.length)) {
    const ignoresCase = answers.get(top);
    const above = volumeOf(top, probed)?.ignoresCase;
    const isLikeParent = ignoresCase === undefined ? !mountPoints.has(top) : ignoresCase === above;
    if (above === undefined || !isLikeParent) volumes.push({ top, ignoresCase });
  }
  return probed;
}

/** Says whether letter case counts in the roots, and probes what was not known at the start. */
export class Volumes {
  readonly #recent = new Map<string, boolean | undefined>();
  #recentSince = 0;

  constructor(private readonly machine: Machine, private readonly probes: Probes) {}

  /** Whether the volume that holds a real path ignores case. Undefined while it holds no name that could tell. */
  ignoresCase(real: string): boolean | undefined {
    if (isOnWindowsVolume(real, this.machine)) return true;
    const volume = volumeOf(real, this.machine);
    if (volume) volume.ignoresCase ??= this.#probe(volume.top);
    return volume?.ignoresCase;
  }

  /**
   * False only if case is seen to count in each folder from `root` down to `real`. It asks the disk again, because a
   * single folder can ignore case (ext4's casefold), and a disk can be mounted at any time.
   */
  mayIgnoreCaseOnWay(root: string, real: string): boolean {
    return foldersTo(real, root, this.machine).some(([folder, name]) =>
      this.ignoresCase(folder) || (this.#probe(folder, name) ?? this.#probe(folder) ?? this.ignoresCase(folder) ?? true)
    );
  }

  #probe(folder: string, name?: string): boolean | undefined {
    if (performance.now() - this.#recentSince > ANSWER_LIFETIME_MS) {
      this.#recent.clear();
      this.#recentSince = performance.now();
    }
    const known = this.#recent.get(folder);
    if (known !== undefined || (name === undefined && this.#recent.has(folder))) return known;
    const answer = probeCase(folder, name, this.machine, this.probes);
    if (answer !== undefined || name === undefined) this.#recent.set(folder, answer);
    return answer;
  }
}

/** Each folder from `top` down to `path`, with the name in it that leads on. */
function foldersTo(path: string, top: string, machine: Machine): [folder: string, name: string][] {
  const { join, sep } = pathsOf(machine);
  const names = below(top, path, machine).split(sep).filter((name) => name !== "");
  return names.map((name, depth) => [join(top, ...names.slice(0, depth)), name]);
}

/** Whether `folder` ignores case, tried on `name` or else on a listed name. Undefined if that does not tell. */
function probeCase(folder: string, name: string | undefined, machine: Machine, probes: Probes): boolean | undefined {
  if (!isGranted({ name: "read", path: folder })) return undefined;
  const tried = name ?? probes.namesIn(folder).find((listed) => ASCII_LETTER.test(listed));
  if (tried === undefined || !ASCII_LETTER.test(tried)) return undefined;
  const exists = (name: string): boolean => probes.kindAt(pathsOf(machine).join(folder, name)) !== undefined;
  try {
    if (!exists(tried)) return undefined;
    // The second lookup rules out a file that was removed meanwhile.
    if (!exists(inOtherCase(tried))) return exists(tried) ? false : undefined;
  } catch {
    return undefined;
  }
  // Both spellings exist. The listing tells one file from two, which rounded inode numbers cannot.
  const folded = foldCase(tried);
  const spellings = probes.namesIn(folder).filter((listed) => foldCase(listed) === folded).length;
  return spellings === 0 ? undefined : spellings === 1;
}

function inOtherCase(name: string): string {
  return name.replace(/[a-z]/gi, (letter) => letter < "a" ? letter.toLowerCase() : letter.toUpperCase());
}
