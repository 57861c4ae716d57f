// Lists the trash, and plans the return of an entry or of a part of one.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { type Kind, list, stat } from "../disk/reading.ts";
import type { History } from "../journal/history.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { TrashEntry } from "../journal/store/trash.ts";
import { below, isInside, pathsOf } from "../policy/paths.ts";
import { recordedPath } from "./arrange.ts";
import type { Sources } from "./present.ts";

export interface TrashItem {
  id: string;
  /** Where it was, as results show it. */
  path: string;
  kind?: Kind;
  /** Only for a file. */
  size?: number;
  time: number;
}

export function trashItem({ id, path, time }: TrashEntry, { history, policy }: Sources): TrashItem {
  const info = stat(history.store.trash.location(id));
  return {
    id,
    path: policy.show(path),
    kind: info?.kind,
    size: info?.kind === "file" ? info.size : undefined,
    time,
  };
}

export function findTrash(history: History, id: string): TrashEntry {
  const entry = history.trash().find((candidate) => candidate.id === id);
  if (entry) return entry;
  throw new ToolError(
    "NOT_FOUND",
    `The trash has no entry ${id.slice(0, 40)}.`,
    "Copy an sd_id from backup list_trash.",
    {
      next: [{ action: "list_trash" }],
    },
  );
}

/** With `file`, that part of a deleted folder is copied out, and the entry stays whole. Resolves to true if so. */
export async function restoreFromTrash(
  plan: Plan,
  { id, file }: { id: string; file?: string },
  { history, journal, policy }: Sources,
): Promise<boolean> {
  const { path: origin } = findTrash(history, id);
  plan.restoresNames = true;
  const home = file === undefined ? recordedPath(plan, origin) : await plan.resolve(file, "create");
  const isWhole = plan.isSameEntry(home, policy.at(origin)!);
  const names = isWhole ? [] : below(origin, home.real, policy.machine).split(pathsOf(policy.machine).sep);
  const inTrash = (inner: string[]): AllowedPath => journal.paths.inStore("trash", id, ...inner);
  if (!isInside(origin, home.real, policy.machine) || !plan.kind(inTrash(names))) {
    const message = `${id} holds ${policy.show(origin)}, and ${home.shown} is no part of that.`;
    throw new ToolError("NOT_FOUND", message, "Name a path as it was before the delete, or none for the whole entry.");
  }
  if (plan.kind(home)) throw new ToolError("EXISTS", `${home.shown} exists again.`, "Move it away or delete it first.");
  if (isWhole) {
    await plan.untrash(id, home);
    return false;
  }
  const copyOut = async (inner: string[], to: AllowedPath): Promise<void> => {
    await plan.job.yieldIfDue();
    const from = inTrash(inner);
    const kind = plan.kind(from);
    policy.require(to, "create");
    if (kind === "file") plan.putBack(to, plan.read(from), { mode: plan.mode(from) });
    if (kind === "link") plan.symlink(to, plan.linkTarget(from)!);
    if (kind !== "dir") return;
    plan.mkdir(to, plan.mode(from)! | 0o700);
    for (const { name, kind } of list(from)) await copyOut([...inner, name], policy.child(to, name, kind === "dir"));
    plan.chmod(to, plan.mode(from)!);
  };
  await copyOut(names, home);
  return true;
}
