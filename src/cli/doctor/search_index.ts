import { savedIndexStatus } from "../../broker/index/requests.ts";
import type { Scope } from "../../broker/scope.ts";
import { combinedStatus, type IndexStatus, TURNED_OFF } from "../../threads/index_messages.ts";
import type { Check } from "./check.ts";

const NOT_BUILT = "none is saved yet; a tree of 5,000 files or more gets one after its first search";

/** What stands in the way now, or else how the last server left the index. */
export function indexStatusOf(scope: Scope): IndexStatus {
  if (scope.settings.index === "off") return TURNED_OFF;
  const each = scope.roots.flatMap(({ real, problem }) => problem ? [] : savedIndexStatus(real, scope) ?? []);
  return combinedStatus(each) ?? { state: "off", reason: NOT_BUILT, files: 0 };
}

export function checkIndex({ state, reason, files }: IndexStatus): Check {
  return state === "off"
    ? { name: "index", state, detail: `${reason}. Searches give the same results without it.` }
    : { name: "index", state: "ok", detail: state === "ready" ? `ready, with ${files} files` : "being built" };
}
