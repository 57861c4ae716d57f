import { defineTask, totalLength } from "../threads/task.ts";
import { compileCallerRegex, SIMPLER_REGEX } from "./caller_regex.ts";
import { translateReplacement } from "./pattern/replacement.ts";

/** Each name, with every match replaced. */
export const renameByRegex = defineTask({
  name: "rename_by_regex",
  hint: SIMPLER_REGEX,
  size: ({ names }: { names: string[]; pattern: string; replacement: string }) => totalLength(names),
  mayRunAway: true,
  place: () => "worker",
  run({ names, pattern, replacement }): string[] {
    const regex = compileCallerRegex(pattern, "g", 'Use JavaScript syntax, or mode "find_replace".');
    const { template } = translateReplacement(replacement, regex);
    return names.map((name) => name.replace(regex, template));
  },
});
