// Where a change's temporary files go, and how its steps group into stages. Recovery works this out again from the
// steps and the token, so this file is part of the store's format.
import type { Machine } from "../../base/machine.ts";
import { pathsOf, withAncestors } from "../../policy/paths.ts";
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

export function layOut(steps: Step[], token: string, trashFolder: string, machine: Machine): PlacedStep[] {
  const { dirname, join } = pathsOf(machine);
  // Letter case is ignored on every volume, since a false match only adds a stage.
  const key = (path: string): string => path.toLowerCase();
  const touched = (step: Step): string[] => [
    ...changedPaths(step),
    ...step.op === "copy" ? [step.from] : "id" in step ? [join(trashFolder, step.id)] : [],
  ];

  let stage = 0;
  const inStage = new Set<string>();
  const aboveStage = new Set<string>();
  const placed = steps.map((step, index): PlacedStep => {
    const ancestries = touched(step).map((path) => withAncestors(key(path), machine));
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

  const touchedLater = new Set<string>();
  for (let index = placed.length - 1; index >= 0; index--) {
    const { source, step } = placed[index];
    if (source) {
      const highest = withAncestors(dirname(source), machine).findLast((folder) => touchedLater.has(key(folder)));
      placed[index].parked = join(dirname(highest ?? source), `${TEMP_PREFIX}${token}${index}o`);
    }
    for (const path of touched(step)) touchedLater.add(key(path));
  }
  return placed;
}
