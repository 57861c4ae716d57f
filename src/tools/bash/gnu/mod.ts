// The common uses in which the interpreter's commands differ from GNU's without saying so. Each is mended or refused.
import { awk } from "./awk.ts";
import type { Wrapper } from "./command.ts";
import { cut } from "./cut.ts";
import { intoFolder, stat, uniq } from "./files.ts";
import { grep, sed } from "./regexes.ts";

export const LIKE_GNU: ReadonlyMap<string, Wrapper> = new Map(
  Object.entries({ awk, sed, grep, cut, stat, uniq, mv: intoFolder, cp: intoFolder }),
);
