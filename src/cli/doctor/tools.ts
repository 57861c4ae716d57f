import type { Settings } from "../../base/settings.ts";
import { catalogFor, enabledTools } from "../../tools/catalog.ts";
import type { Check } from "./check.ts";

/** Names the tools that each flag turns off. Nothing if none does. */
export function checkTools(settings: Settings): Check[] {
  const namesOf = (tools: { name: string }[]): string[] => tools.map(({ name }) => name);
  const inProfile = namesOf(enabledTools({ ...settings, disabledTools: [] }));
  // The reference profile has other tools, not fewer.
  const all = settings.profile === "strict"
    ? namesOf(enabledTools({ ...settings, profile: "ultra", disabledTools: [] }))
    : inProfile;
  const enabled = namesOf(enabledTools(settings));
  const stages: [flag: string, before: string[], after: string[]][] = [
    [`--profile ${settings.profile}`, all, inProfile],
    ["--disable-tools", inProfile, enabled],
    ["--readonly", enabled, namesOf(catalogFor(settings))],
  ];
  return stages.flatMap(([flag, before, after]): Check[] => {
    const off = before.filter((name) => !after.includes(name));
    return off.length === 0 ? [] : [{ name: "tools", state: "off", detail: `${flag} turns off ${off.join(", ")}` }];
  });
}
