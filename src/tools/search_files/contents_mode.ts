// Chooses how contents are matched: line by line, across lines, or as code.
import { ToolError } from "../../base/errors.ts";
import { lineEndUse } from "../../search/content/line_ends.ts";
import { compileQuery, type Query } from "../../search/content/query.ts";
import { matchAcrossLines, type SpanFinder } from "../../search/content/spans.ts";
import { compute } from "../../threads/compute.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { SearchArgs } from "./mod.ts";

export interface Mode {
  query: Query;
  /** Set if each file is matched whole. `query` then only rules files out. */
  findSpans?: SpanFinder;
  /** Sentences on what may have been missed. Ask after the search. */
  notes(): string[];
}

const COULD_SPAN = "Each line was matched by itself; multiline: true lets a match span lines.";

export async function modeOf(args: SearchArgs, context: ToolContext): Promise<Mode> {
  if (args.structural) return await structuralMode(args, context);
  if (args.language) {
    throw new ToolError("VALIDATION", "language is for structural patterns.", "Use file_types, or structural: true.");
  }
  const { job } = context;
  const pattern = args.pattern.replaceAll("\r\n", "\n");
  const options = { literal: args.literal, ignoreCase: args.case_sensitive === false, wholeWord: args.whole_word };
  const query = await compileQuery(pattern, options, job);
  const use = args.multiline ? "must" : await lineEndUse(query.matcher.regex);
  if (use !== "must") return { query, notes: () => use === "may" ? [COULD_SPAN] : [] };
  const { matcher: { regex, wholeWord } } = await compileQuery(pattern, { ...options, anchors: "line" }, job);
  return {
    query,
    findSpans: (_name, text) => compute(job, matchAcrossLines, { text, regex, wholeWord }),
    notes: () => [],
  };
}

async function structuralMode(args: SearchArgs, context: ToolContext): Promise<Mode> {
  if (args.literal || args.case_sensitive === false) {
    const message = "A structural pattern is code, so it cannot be literal or ignore letter case.";
    throw new ToolError("VALIDATION", message, "Drop literal and case_sensitive, or drop structural.");
  }
  const { StructuralPattern } = await import("../../code/patterns/structural.ts");
  const pattern = new StructuralPattern(args.pattern, args.language);
  return {
    query: await compileQuery(pattern.word || "^", {}, context.job),
    findSpans: async (name, text) => (await pattern.matchesIn(name, text, context)).ranges,
    notes: () => pattern.gaps(),
  };
}
