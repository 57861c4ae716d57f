import { ToolError } from "../../base/errors.ts";
import { namedList } from "../../base/wording.ts";
import { isInside } from "../../policy/paths.ts";
import { compileFileTypes } from "../../search/walk/filters.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { Mirror } from "./mirror.ts";
import type { WslArguments, WslResult } from "./mod.ts";

export function sync(args: WslArguments, context: ToolContext): Promise<WslResult> {
  const { wsl_path, windows_path, direction, filter_pattern } = args;
  if (wsl_path === undefined || windows_path === undefined) {
    throw new ToolError("VALIDATION", "sync needs wsl_path and windows_path.", "Send both, each inside a root.");
  }
  const bothWays = direction === "bidirectional";
  const [source, target] = direction === "windows_to_wsl" ? [windows_path, wsl_path] : [wsl_path, windows_path];
  return context.change(async (plan) => {
    const { policy } = plan;
    const ends = [await plan.resolve(source, "read"), await plan.resolve(target, "read")] as const;
    const [from, to] = ends;
    if (!plan.kind(from) && !(bothWays && plan.kind(to))) throw policy.notFound(from);
    if (!bothWays || !plan.kind(to)) policy.require(to, "append");
    if (isInside(from.real, to.real, policy.machine) || isInside(to.real, from.real, policy.machine)) {
      throw new ToolError("VALIDATION", `${from.shown} and ${to.shown} overlap.`, "Name two separate folders.");
    }
    if (plan.kind(from) && plan.kind(to) && plan.kind(from) !== plan.kind(to)) {
      const hint = "Name two folders, or two files.";
      throw new ToolError("VALIDATION", `${from.shown} and ${to.shown} are not of one kind.`, hint);
    }
    const filter = compileFileTypes(filter_pattern ? [filter_pattern] : []);
    const mirror = new Mirror(plan, { bothWays, filter });
    await mirror.reconcile(from, to);
    const skipped = [...mirror.skipped.values()].flat().length;
    return {
      fields: { copied: mirror.copied, identical: mirror.identical, skipped: skipped || undefined },
      partial: skipped > 0,
      remarks: [...mirror.skipped].flatMap(([reason, paths]) => namedList(`Skipped, as ${reason}`, paths)),
    };
  });
}
