// Counts the paths that each of the owner's rules covers, so that a rule that protects nothing shows.
import { join } from "node:path";
import { counted } from "../../base/wording.ts";
import type { UnfencedSetup } from "../../fence/plan_launch.ts";
import { Policy } from "../../policy/policy.ts";
import { Rules } from "../../policy/rules.ts";
import { doubtAbout } from "../../policy/typed.ts";
import type { Check } from "./check.ts";

const COUNTING_MS = 5000;

export function checkRules(setup: UnfencedSetup): Check[] {
  const { settings } = setup;
  const { volumes } = new Policy(setup, { realPath: () => Promise.resolve(undefined) });
  const given = [...settings.rules, ...settings.allowedSecrets.map((pattern) => ({ pattern, level: "allow-secret" }))];
  const tallies = given.map(({ pattern, level }) => {
    const alone = { ...settings, rules: [{ pattern, level: "protected" as const }] };
    return { pattern, level, rules: new Rules({ ...setup, settings: alone }, volumes), count: 0 };
  });
  if (tallies.length === 0) return [];

  const deadline = performance.now() + COUNTING_MS;
  // The loop also visits the folders that it adds, so shallow paths are counted first.
  const folders = new Set(setup.roots.filter(({ problem }) => !problem).map(({ real }) => real));
  let isWhole = true;
  for (const folder of folders) {
    isWhole = performance.now() < deadline;
    if (!isWhole) break;
    for (const { name, isDirectory } of entriesOf(folder)) {
      const path = join(folder, name);
      if (isDirectory) folders.add(path);
      for (const tally of tallies) if (tally.rules.ownerCovers(path, isDirectory)) tally.count++;
    }
  }
  return tallies.map(({ pattern, level, count }) => {
    const covers = count > 0
      ? `covers ${isWhole ? "" : "at least "}${counted(count, "path")}`
      : `covers no path${isWhole ? "" : " of those that there was time to look at"}. ` +
        `It ${doubtAbout(pattern) ?? "may be misspelled, or meant for files that do not exist yet"}`;
    return { name: "rule", state: count > 0 ? "ok" : "off", detail: `${pattern} (${level}) ${covers}` };
  });
}

/** A folder that cannot be read has nothing that the server could reach either. */
function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}
