// The actions for navigating code: symbols, ast and impact.
import { ToolError } from "../../base/errors.ts";
import { placesAt } from "../../code/checks/finding.ts";
import type { Definition } from "../../code/definitions/definition.ts";
import { definitionsOf } from "../../code/definitions/definitions.ts";
import { usesOf } from "../../code/definitions/uses.ts";
import { languageOf } from "../../code/languages.ts";
import { unlessTooCostly } from "../../code/parse.ts";
import { hasScriptBlocks, scriptBlocks } from "../../code/script_blocks.ts";
import { LineMatcher } from "../../search/content/line_matcher.ts";
import { compileQuery } from "../../search/content/query.ts";
import { escapeRegex } from "../../text/caller_regex.ts";
import { clipChars } from "../../text/clip.ts";
import { isInsideWord } from "../../text/edit/match_literal.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Analysis, FileFindings, Located, Source } from "./analysis.ts";
import { clipLine } from "./clip_line.ts";
import type { AnalyzeArgs } from "./mod.ts";

const NAME = /^[\p{L}\p{N}\p{M}_]+[?!]?$/u;
const isCode = (name: string): boolean => languageOf(name) !== undefined;
const linesOf = (text: string): string[] => text.split(/\r?\n/);

function around(definitions: readonly Definition[], line: number): Definition[] {
  return definitions.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
}

export function symbols({ query = "", ignore_case }: AnalyzeArgs, context: ToolContext): Analysis {
  const fold = (text: string): string => ignore_case ? text.toLowerCase() : text;
  return {
    subject: "definitions",
    reads: isCode,
    describe: ({ kind, symbol }) => `${kind} ${symbol}`,
    async examine({ name, text }): Promise<FileFindings> {
      const found = await unlessTooCostly(definitionsOf(context, name, text));
      const lines = linesOf(text);
      const findings = (found?.definitions ?? []).filter(({ qualified }) => fold(qualified).includes(fold(query)))
        .map(({ line, col, qualified, kind }): Located => {
          const message = clipLine(lines[line - 1], col).trim();
          return { line, col, symbol: qualified, kind, message, severity: "info" };
        });
      return { findings, isPartial: found?.partial ?? true };
    },
  };
}

export async function ast({ query, ignore_case }: AnalyzeArgs, context: ToolContext): Promise<Analysis> {
  if (!query) throw new ToolError("VALIDATION", "ast needs a query.", "Pass a regex as query, or use symbols.");
  const pattern = await compileQuery(query, { ignoreCase: ignore_case }, context.job);
  const matcher = new LineMatcher(pattern, context.job);
  return {
    subject: "matches",
    query: pattern,
    reads: isCode,
    describe: ({ message }) => message,
    async examine({ name, text }): Promise<FileFindings> {
      const lines = linesOf(text);
      if (lines.at(-1) === "") lines.pop();
      const hits = await matcher.hitsIn(lines);
      if (hits.size === 0) return { findings: [] };
      const found = await unlessTooCostly(definitionsOf(context, name, text));
      const findings = [...hits].map(([index, { start }]): Located => {
        const owners = around(found?.definitions ?? [], index + 1);
        const headings = new Set(owners.map(({ line }) => line).filter((line) => line <= index));
        return {
          line: index + 1,
          col: start + 1,
          symbol: owners.at(-1)?.qualified ?? "",
          kind: "match",
          message: clipLine(lines[index], start + 1),
          severity: "info",
          enclosing: [...headings].map((line) => ({ line, text: clipLine(lines[line - 1]) })),
        };
      });
      return { findings, isPartial: found?.partial ?? true };
    },
  };
}

/** The whole words among `offsets` that no grammar covers: in a file that has none, or around its script blocks. */
function mentionsIn({ name, text }: Source, offsets: readonly number[], length: number): Located[] {
  if (isCode(name) && !hasScriptBlocks(name)) return [];
  const parsed = isCode(name) ? scriptBlocks(text) : [];
  const words = offsets.filter((at) => !isInsideWord(text, at) && !isInsideWord(text, at + length))
    .filter((at) => !parsed.some(({ start, end }) => start <= at && at < end));
  const lines = linesOf(text);
  return placesAt(text, words).map(({ line, col }, index) => {
    const symbol = text.slice(words[index], words[index] + length);
    return { line, col, symbol, kind: "mention", message: clipLine(lines[line - 1], col).trim(), severity: "info" };
  });
}

export async function impact({ query = "", ignore_case }: AnalyzeArgs, context: ToolContext): Promise<Analysis> {
  // A tree cannot tell whose method a call means, so of `Shop.total` only the last part is sought.
  const sought = query.trim().replace(/\(\)$/, "").split(/\.|::|->|\\|#/).at(-1)!;
  const bare = sought.replace(/^@+/, "");
  if (!NAME.test(bare.replaceAll("$", "_"))) {
    const message = query ? `${JSON.stringify(clipChars(query, 80))} is not a name.` : "impact needs a query.";
    throw new ToolError("VALIDATION", message, "Pass one name as query, such as total. For a regex, use ast.");
  }
  const isSought = new RegExp(`^[$@#]*${escapeRegex(bare)}$`, ignore_case ? "iu" : "u");
  const pattern = await compileQuery(bare, { literal: true, ignoreCase: ignore_case }, context.job);
  return {
    subject: "definitions or uses",
    query: pattern,
    reads: isCode,
    readsAnyText: true,
    describe: ({ kind, message }) => `${kind === "mention" ? "mention (not parsed)" : kind}: ${message}`,
    async examine({ name, text }): Promise<FileFindings> {
      const offsets = Array.from(pattern.matcher.matches(text), ({ start }) => start);
      if (offsets.length === 0) return { findings: [] };
      const mentions = mentionsIn({ name, text }, offsets, bare.length);
      if (!isCode(name)) return { findings: mentions };
      const uses = await unlessTooCostly(usesOf(context, name, text, { offsets, isSought }));
      const found = await unlessTooCostly(definitionsOf(context, name, text));
      const lines = linesOf(text);
      const defined = (found?.definitions ?? []).filter((definition) => isSought.test(definition.name));
      const findings = (uses ?? []).map(({ line, col, name: symbol }): Located => {
        // A definition's column may be that of a sigil, a quote or a qualifier before the name.
        const at = defined.findIndex((definition) => definition.line === line && definition.col <= col);
        const definition = at < 0 ? undefined : defined.splice(at, 1)[0];
        return {
          line,
          col,
          symbol: definition?.qualified ?? symbol,
          kind: definition ? "definition" : "use",
          message: clipLine(lines[line - 1], col).trim(),
          severity: "info",
        };
      });
      return { findings: [...findings, ...mentions], isPartial: !uses || (found?.partial ?? true) };
    },
  };
}
