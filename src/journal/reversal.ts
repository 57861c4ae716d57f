// Plans the way back from recorded steps, without losing what anyone did outside since.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { ToolError } from "../errors.ts";
import { pathsOf } from "../policy/paths.ts";
import { sha256 } from "../text/hash.ts";
import { mergeLines } from "../text/merge.ts";
import type { History } from "./history.ts";
import type { Plan } from "./plan.ts";
import { MAX_EDITED_BYTES } from "./plan_view.ts";
import type { Content, Step, StepOf } from "./steps.ts";

export interface ReversalOptions {
  /** Go ahead over outside changes, which go into history or the trash. */
  force: boolean;
  /** Where a file was changed outside, reverse just the step's own lines if they apply cleanly. */
  merge: boolean;
  /** Not even `force` passes over what no longer exists anywhere. */
  whole?: boolean;
  /** Whether history accounts for a file's present state, though it is not what the step left. */
  isAccountedFor?(path: AllowedPath): Promise<boolean>;
}

export class Reversal {
  /** Files whose outside changes were kept in place. */
  readonly merged: string[] = [];
  /** What `force` overrode or had to leave. */
  readonly forced: string[] = [];
  /** New folders that stay because something else is in them now. */
  readonly keptFolders: string[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly history: History,
    private readonly options: ReversalOptions,
  ) {
    plan.checksItsOwnHashes = true;
  }

  async reverse(steps: readonly Step[]): Promise<void> {
    for (const step of steps.toReversed()) {
      await this.plan.job.breathe();
      await this.#reverseStep(step, await this.#unmoved(step.path));
    }
  }

  async #reverseStep(step: Step, path: AllowedPath): Promise<void> {
    const { plan } = this;
    switch (step.op) {
      case "write":
        return await this.#unwrite(step, path);
      case "unlink":
        if (await this.#holds(path, step.before)) return;
        await this.#clear(path);
        return plan.putBack(path, this.history.read(step.before), { mode: step.mode });
      case "append":
        return await this.#unappend(step, path);
      case "truncate":
        if (plan.kind(path) !== "file" || plan.size(path) !== step.length) {
          await this.#overrule(path, "was changed outside");
        }
        return plan.append(path, this.history.read(step.tail));
      case "mkdir":
        if (plan.isEmptyFolder(path)) plan.rmdir(path);
        else if (plan.kind(path)) this.keptFolders.push(path.shown);
        return;
      case "rmdir":
        if (plan.kind(path) !== "dir") await this.#clear(path);
        return plan.mkdir(path, step.mode);
      case "chmod":
        return plan.kind(path) ? plan.chmod(path, step.before) : undefined;
      case "move":
      case "respell":
        return await this.#moveBack(step, path);
      case "trash":
        if (!plan.isInTrash(step.id)) return this.#lost(path, "is no longer in the trash");
        await this.#clear(path);
        return await plan.untrash(step.id, path);
      case "untrash":
        return plan.kind(path) ? void await plan.trash(path, step.id) : this.#giveUp(path, "is gone");
      case "erase":
        return this.#lost(path, "was deleted permanently");
      case "copy":
      case "symlink": {
        if (!plan.kind(path)) return;
        const same = step.op === "copy"
          ? await plan.digest(path) === step.digest
          : plan.linkTarget(path) === step.target;
        if (!same) await this.#overrule(path, "was changed outside");
        return void await plan.trash(path);
      }
    }
  }

  async #unwrite(step: StepOf<"write">, path: AllowedPath): Promise<void> {
    const { plan, history } = this;
    const { before, after, encoding, role } = step;
    if (before ? await this.#holds(path, before) : !plan.kind(path)) return;
    const options = { encoding, role: role === "bak" ? role : undefined };
    if (!await this.#holds(path, after)) {
      const merged = before && this.#canMerge(path) &&
        mergeLines(history.read(after), history.read(before), plan.read(path));
      if (merged) return this.#keepOutsideChange(path, merged, encoding);
      await this.#overrule(path, plan.kind(path) ? "was changed outside" : "was deleted outside");
      if (plan.kind(path) && !this.#isEditable(path)) await plan.trash(path);
    }
    if (before) plan.putBack(path, history.read(before), options);
    else if (plan.kind(path)) plan.unlink(path);
  }

  async #unappend({ length, tail }: StepOf<"append">, path: AllowedPath): Promise<void> {
    const { plan } = this;
    if (plan.kind(path) !== "file") return this.#giveUp(path, "is gone");
    if (plan.size(path) - length > Math.max(tail.size, MAX_EDITED_BYTES)) {
      return this.#giveUp(path, "has grown by over 64 MB since");
    }
    const whole = plan.size(path) > length + tail.size && this.#canMerge(path) ? plan.read(path) : undefined;
    const found = whole?.subarray(length) ?? plan.readPart(path, length, Infinity);
    const tailIsThere = sha256(found.subarray(0, tail.size)) === tail.hash;
    const later = found.subarray(tail.size);
    if (tailIsThere && later.length === 0) return plan.truncate(path, length, found);
    if (tailIsThere && this.options.merge) {
      if (whole) return this.#keepOutsideChange(path, Buffer.concat([whole.subarray(0, length), later]));
      plan.truncate(path, length, found);
      this.merged.push(path.shown);
      return plan.append(path, later);
    }
    await this.#overrule(path, "was changed outside");
    if (found.length > 0) plan.truncate(path, length, found);
  }

  async #moveBack(step: StepOf<"move" | "respell">, home: AllowedPath): Promise<void> {
    const { plan } = this;
    const moved = await this.#unmoved(step.to);
    if (!plan.kind(moved)) return plan.kind(home) ? undefined : this.#giveUp(moved, "is gone");
    if (step.op === "respell") return plan.respell(moved, pathsOf(plan.policy.machine).basename(step.path));
    await this.#clear(home);
    await plan.move(moved, home);
  }

  /** A recorded path, if no link has taken the place of a folder above it. */
  async #unmoved(real: string): Promise<AllowedPath> {
    const recorded = this.plan.policy.at(real)!;
    if (this.plan.isSameEntry(recorded, await this.plan.resolve(real, "list", { follow: false }))) return recorded;
    throw new ToolError("CONFLICT", `${recorded.shown} now leads somewhere else.`, "Put its folder back first.");
  }

  async #holds(path: AllowedPath, content: Content): Promise<boolean> {
    const { plan } = this;
    return plan.kind(path) === "file" && plan.size(path) === content.size && await plan.hash(path) === content.hash;
  }

  #isEditable(path: AllowedPath): boolean {
    return this.plan.kind(path) === "file" && this.plan.size(path) <= MAX_EDITED_BYTES;
  }

  #canMerge(path: AllowedPath): boolean {
    return this.options.merge && this.#isEditable(path);
  }

  #keepOutsideChange(path: AllowedPath, bytes: Uint8Array, encoding?: string): void {
    this.merged.push(path.shown);
    this.plan.putBack(path, bytes, { encoding });
  }

  /** Sends to the trash whatever has taken a path since. */
  async #clear(path: AllowedPath): Promise<void> {
    if (!this.plan.kind(path)) return;
    await this.#overrule(path, "has been made again since");
    await this.plan.trash(path);
  }

  async #overrule(path: AllowedPath, what: string): Promise<void> {
    if (await this.options.isAccountedFor?.(path)) return;
    this.#requireForce(path, what, "goes ahead and keeps the present version in history");
  }

  #lost(path: AllowedPath, what: string): void {
    if (!this.options.whole) return this.#giveUp(path, what);
    throw new ToolError(
      "CONFLICT",
      `${path.shown} ${what}.`,
      "Go back one change at a time with undo_last or restore.",
    );
  }

  #giveUp(path: AllowedPath, what: string): void {
    this.#requireForce(path, what, "leaves it and goes on with the rest");
  }

  #requireForce(path: AllowedPath, what: string, effect: string): void {
    if (this.options.force) return void this.forced.push(`${path.shown} ${what}`);
    throw new ToolError("CONFLICT", `${path.shown} ${what}.`, `Look with backup compare. force: true ${effect}.`);
  }
}
