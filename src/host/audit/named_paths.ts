import { fromJson } from "../../text/from_json.ts";
import { parsePatch } from "../../text/patch/parse.ts";

const PATH_NAME = /^(paths?|path_[ab]|\w+_path|source|destination|files|cwd)$/;
/** The parameters that hold further operations. No other is searched, since it could be a file's content. */
const NESTING_NAME = /^(request|operations|pipeline|steps|params|condition|rename)$/;
const DEEPEST = 8;

/** The paths in a call's arguments, as they were sent. The arguments need not be valid. */
export function namedPaths(value: unknown, depth = 0): string[] {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return [];
  if (Array.isArray(value)) return value.flatMap((item) => namedPaths(fromJson(item), depth + 1));
  return Object.entries(value).flatMap(([given, inner]) => {
    const name = given.replace(/_json$/, "");
    if (PATH_NAME.test(name)) {
      return [name.endsWith("s") ? fromJson(inner) : inner].flat().filter((path) => typeof path === "string");
    }
    if (name === "patch" && typeof inner === "string") return pathsInPatch(inner);
    return NESTING_NAME.test(name) ? namedPaths(fromJson(inner), depth + 1) : [];
  });
}

function pathsInPatch(patch: string): string[] {
  try {
    return parsePatch(patch).flatMap(({ names, to }) => to ? [...names, to] : names);
  } catch {
    return [];
  }
}
