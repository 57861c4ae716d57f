import process from "node:process";
import { VERSION } from "../../base/version.ts";
import { bytesUsed } from "../../journal/store/retention.ts";
import { Store } from "../../journal/store/store.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";

export async function stats({ journal, memory }: ToolContext): Promise<ToolResult> {
  // Opening a store would make one.
  const store_bytes = Store.exists(journal.setup, journal.paths) ? bytesUsed((await journal.history()).store) : 0;
  const uptime_seconds = Math.round((performance.now() - memory.started) / 1000);
  const tools = [...memory.tallies]
    .map(([tool, { calls, errors, totalMs, maxMs }]) => ({
      tool,
      calls,
      errors,
      mean_ms: Number((totalMs / calls).toFixed(1)),
      max_ms: Number(maxMs.toFixed(1)),
    }))
    .sort((a, b) => b.calls - a.calls);
  const { deno } = process.versions;
  const target = `${process.platform}-${process.arch}`;
  return {
    text: [
      `fencefs ${VERSION}, Deno ${deno}, ${target}; up ${uptime_seconds} s; history ${store_bytes} bytes`,
      ...tools.map((row) =>
        `${row.tool}: calls ${row.calls}, errors ${row.errors}, mean ${row.mean_ms} ms, max ${row.max_ms} ms`
      ),
    ].join("\n"),
    data: { status: "ok", version: VERSION, deno, target, uptime_seconds, store_bytes, tools },
  };
}
