// Compares two folders by the names and bytes of all that is in them.
import { toToolError } from "../../disk/failure.ts";
import { namedList, printable } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { readLink } from "../../disk/reading.ts";
import type { Entry } from "../../policy/policy.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { firstDifference } from "./comparison.ts";
import type { DiffResult } from "./mod.ts";
import { onDisk } from "./versions.ts";

const KINDS = { file: "a file", dir: "a folder", link: "a link", other: "a pipe, socket or device" };

class FolderComparison {
  readonly differences: string[] = [];
  readonly closed: string[] = [];
  readonly unreadable: string[] = [];
  same = 0;

  constructor(private readonly context: Pick<ToolContext, "policy" | "job">) {}

  async addFolders(a: AllowedPath, b: AllowedPath, prefix = ""): Promise<void> {
    const { policy, job } = this.context;
    const [inA, inB] = [a, b].map((folder) => new Map(policy.entries(folder).map((entry) => [entry.name, entry])));
    for (const name of [...new Set([...inA.keys(), ...inB.keys()])].sort()) {
      await job.yieldIfDue();
      try {
        await this.#addPair(inA.get(name), inB.get(name), prefix + name);
      } catch (error) {
        if (!["IO", "NOT_ALLOWED", "NOT_FOUND", "LOCKED"].includes(toToolError(error).code)) throw error;
        this.unreadable.push(prefix + name);
      }
    }
  }

  async #addPair(a: Entry | undefined, b: Entry | undefined, name: string): Promise<void> {
    const { policy } = this.context;
    const shown = printable(name);
    if (!a || !b) this.differences.push(`only in ${a ? "a" : "b"}: ${shown}${(a ?? b)!.kind === "dir" ? "/" : ""}`);
    else if (a.kind !== b.kind) this.differences.push(`${KINDS[a.kind]} in a, ${KINDS[b.kind]} in b: ${shown}`);
    else if (![a, b].every(({ path }) => policy.permits(path, "read"))) this.closed.push(name);
    else if (a.kind === "dir") await this.addFolders(a.path, b.path, `${name}/`);
    else if (a.kind === "other") this.unreadable.push(name);
    else if (await this.#areEqual(a, b)) this.same++;
    else this.differences.push(`differs: ${shown}`);
  }

  /** Links are not followed. */
  async #areEqual(a: Entry, b: Entry): Promise<boolean> {
    if (a.kind === "link") return readLink(a.path) === readLink(b.path);
    const [old, next] = [a, b].map(({ path }) => onDisk(path, this.context.policy.existingFile(path).size));
    return old.size === next.size && await firstDifference(old, next, this.context.job) === undefined;
  }
}

export async function diffFolders(
  a: AllowedPath,
  b: AllowedPath,
  offset: number,
  context: ToolContext,
): Promise<DiffResult> {
  const comparison = new FolderComparison(context);
  await comparison.addFolders(a, b);
  const { differences, closed, unreadable, same } = comparison;
  const gaps = [
    ...namedList("Not compared, as they are protected", closed),
    ...namedList("Not compared, as they cannot be read", unreadable),
  ];
  const remarks = [`Differences: ${differences.length}. Equal files: ${same}.`, ...gaps];
  const items = differences.slice(offset);
  const page = fitPage({ items, total: differences.length, offset, line: String, frame: remarks }, context.settings);
  return {
    status: gaps.length > 0 ? "partial" : "ok",
    identical: differences.length + gaps.length === 0,
    diff: page.lines.map((line) => `${line}\n`).join(""),
    note: remarks.join(" "),
    ...page.fields,
    textOnly: { lines: [...remarks, ...page.lines, ...page.notice] },
  };
}
