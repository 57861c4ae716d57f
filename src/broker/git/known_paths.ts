import { dirname } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import type { Repository } from "./repository.ts";
import { gitFailure } from "./run_git.ts";

/** No link is followed, since one could lead out of the roots. */
export function isOnDisk(path: string): boolean {
  try {
    return realOrNothing(dirname(path)) === dirname(path) && Boolean(Deno.lstatSync(path));
  } catch {
    return false;
  }
}

/** Each path must be in the index or in `commit`. Git's listings silently skip a mistyped one. */
export async function requireTracked(paths: string[], repository: Repository, commit?: string): Promise<void> {
  if (paths.length === 0) return;
  const flags = ["--error-unmatch", ...commit ? [`--with-tree=${commit}`] : []];
  const outcome = await repository.attempt(["ls-files", ...flags, ...repository.pathspec(paths)]);
  if (outcome.code === 0) return;
  const unknown = outcome.stderr.match(/(?<=pathspec ':\(literal\)).*(?=' did not match)/g);
  if (!unknown) throw gitFailure("ls-files", { ...outcome, stdout: "" });
  throw new ToolError(
    "NOT_FOUND",
    `Git knows no file at ${unknown.slice(0, 10).map((name) => repository.show(name)).join(", ")}.`,
    "Copy paths from status; they are not patterns. To restore one that is gone from the index, give rev.",
  );
}
