// Where a change's temporary files go, and how its steps group into stages. Recovery works this out again from the
// steps and the token, so this file is part of the store's format.
import type { Machine } from "../../base/machine.ts";
import { pathsOf } from "../../policy/paths.ts";
import { TEMP_PREFIX } from "../../policy/rules.ts";
import { stepKind } from "./kinds/table.ts";
import { changedPaths, type Step } from "./steps.ts";

export interface PlacedStep {
  step: Step;
  /** No two steps of a stage touch the same path, so the disk alone shows whether each has run. */
  stage: number;
  /** The entry that the step takes away, and the one that it makes or rewrites. A trash entry is one of them. */
  source?: string;
  target?: string;
  /** Beside `target`: holds what is new until it is complete. */
  temp?: string;
  /** Holds `source` until the change is committed. It lies in a folder that no later step moves, copies or removes. */
  parked?: string;
}

/** Stands for one path, so that the folders above a deep path are found without spelling each again. */
interface PathNode {
  folder?: PathNode;
}

export function layOut(steps: Step[], token: string, trashFolder: string, machine: Machine): PlacedStep[] {
  const { dirname, join } = pathsOf(machine);
  const nodes = new Map<string, PathNode>();
  // Letter case is ignored on every volume, since a false match only adds a stage.
  const nodeOf = (path: string): PathNode => {
    const key = path.toLowerCase();
    if (!nodes.has(key)) nodes.set(key, { folder: dirname(key) === key ? undefined : nodeOf(dirname(key)) });
    return nodes.get(key)!;
  };
  const ancestry = (path: string): PathNode[] => {
    const found: PathNode[] = [];
    for (let node: PathNode | undefined = nodeOf(path); node; node = node.folder) found.push(node);
    return found;
  };
  const touched = (step: Step): string[] => [
    ...changedPaths(step),
    ...step.op === "copy" ? [step.from] : "id" in step ? [join(trashFolder, step.id)] : [],
  ];

  let stage = 0;
  const inStage = new Set<PathNode>();
  const aboveStage = new Set<PathNode>();
  const placed = steps.map((step, index): PlacedStep => {
    const ancestries = touched(step).map(ancestry);
    if (ancestries.some((paths) => aboveStage.has(paths[0]) || paths.some((path) => inStage.has(path)))) {
      stage++;
      inStage.clear();
      aboveStage.clear();
    }
    for (const paths of ancestries) {
      // Steps inside a new folder may share its stage, since the disk still shows whether it was made.
      if (step.op !== "mkdir") inStage.add(paths[0]);
      for (const path of paths) aboveStage.add(path);
    }
    const { source, target }: Pick<PlacedStep, "source" | "target"> = stepKind(step).ends(
      step,
      (id) => join(trashFolder, id),
    );
    return { step, stage, source, target, temp: target && join(dirname(target), `${TEMP_PREFIX}${token}${index}n`) };
  });

  const touchedLater = new Set<PathNode>();
  for (let index = placed.length - 1; index >= 0; index--) {
    const { source, step } = placed[index];
    if (source) {
      const levels = ancestry(dirname(source)).findLastIndex((folder) => touchedLater.has(folder)) + 1;
      let folder = dirname(source);
      for (let left = levels; left > 0; left--) folder = dirname(folder);
      placed[index].parked = join(folder, `${TEMP_PREFIX}${token}${index}o`);
    }
    for (const path of touched(step)) touchedLater.add(nodeOf(path));
  }
  return placed;
}
