import { ToolError } from "../../base/errors.ts";
import { namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import type { MatchMethod } from "../../text/edit/match_lines.ts";
import { type FilePatch, oldLines } from "../../text/patch/model.ts";
import { parsePatch } from "../../text/patch/parse.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { createdContent, patchedContent } from "./new_content.ts";
import { type Item, PartGroup } from "./part_group.ts";
import { Targets } from "./targets.ts";

/** Gathers parts into groups, and starts a new one where a part builds on an earlier one. */
class PatchPlanner {
  readonly loosened = new Set<MatchMethod>();
  #group: PartGroup;
  /** The names that the group writes. */
  readonly #written = new Set<string>();
  /** The files that it edits or takes away: by real path, since one file can be named in two ways. */
  readonly #sources = new Set<string>();

  constructor(private readonly context: ToolContext, private readonly plan: Plan, private readonly targets: Targets) {
    this.#group = new PartGroup(context, plan, targets);
  }

  async add(part: FilePatch): Promise<void> {
    if (this.#group.items.at(-1)?.part.commit !== part.commit) await this.flush();
    const { from, to = from } = await this.targets.namesOf(part);
    if (await this.#buildsOnGroup(part, from)) await this.flush();
    const item = await this.#read(part, from, to);
    const { action } = item.part;
    this.#group.items.push(item);
    for (const method of item.content.loosened ?? []) this.loosened.add(method);
    if (action !== "delete") this.#written.add(to);
    if (item.source && action !== "copy") this.#sources.add(item.source.real);
  }

  async flush(): Promise<void> {
    await this.#group.addToPlan();
    this.#group = new PartGroup(this.context, this.plan, this.targets);
    for (const record of [this.#written, this.#sources]) record.clear();
  }

  /** Git's renames and copies read the old tree, even where another part puts something new at their source. */
  async #buildsOnGroup(part: FilePatch, from: string): Promise<boolean> {
    if (part.action === "create") return false;
    const source = await this.#source(part, from);
    if (part.action !== "copy" && this.#sources.has(source.real)) return true;
    return this.#written.has(from) && (part.to === undefined || !this.plan.kind(source));
  }

  #source({ action, isLink, hunks }: FilePatch, name: string): Promise<AllowedPath> {
    if (action === "update") return this.targets.resolve(name, "write", !isLink);
    if (action === "copy") return this.targets.resolve(name, "read", !isLink && hunks.length > 0);
    return this.targets.resolve(name, "remove");
  }

  async #read(part: FilePatch, from: string, to: string): Promise<Item> {
    const source = part.action === "create" ? undefined : await this.#source(part, from);
    if (source && (this.plan.kind(source) || !startsFromNothing(part))) {
      return { part, source, to, content: await patchedContent(this.context, this.plan, part, source) };
    }
    return { part: { ...part, action: "create" }, to, content: createdContent(part, from) };
  }
}

/** `@@ -0,0` on a missing file creates it, even without /dev/null. */
function startsFromNothing({ action, hunks }: FilePatch): boolean {
  return action === "update" && hunks.length === 1 && hunks[0].stated === 0 && oldLines(hunks[0]).length === 0;
}

export async function planPatch(
  context: ToolContext,
  plan: Plan,
  args: { path: string; patch: string; expected_hash?: string },
): Promise<ChangeNotes> {
  const targets = new Targets(plan, await plan.resolve(args.path, "list"));
  const parts = parsePatch(args.patch);
  if (args.expected_hash && new Set(parts.map(({ names }) => names[0])).size > 1) {
    throw new ToolError("VALIDATION", "expected_hash is for a patch of one file.", "Leave it out.");
  }
  const planner = new PatchPlanner(context, plan, targets);
  for (const part of parts) {
    await plan.job.yieldIfDue();
    await planner.add(part);
  }
  await planner.flush();
  const modeless = plan.policy.machine.os === "windows" ? parts.filter(({ executable }) => executable) : [];
  const twoNamed = parts.filter(({ names }) => names.length === 2 && !names[0].endsWith(`/${names[1]}`))
    .map(({ names }) => names.join(" → "));
  return {
    fields: { match_method: planner.loosened.has("indentation") ? "indentation" : [...planner.loosened][0] ?? "exact" },
    isExact: planner.loosened.size === 0,
    remarks: [
      ...namedList("Windows has no executable mode to set on", modeless.map(({ names, to }) => to ?? names[0])),
      ...namedList("Edited in place, since a rename needs git's rename lines or *** Move to", twoNamed),
    ],
  };
}
