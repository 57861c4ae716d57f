// The actions for navigating code: symbols, ast and impact.
import { ToolError } from "../../base/errors.ts";
import type { Definition } from "../../code/definitions/definition.ts";
import { definitionsOf } from "../../code/definitions/definitions.ts";
import { usesOf } from "../../code/definitions/uses.ts";
import { languageOf } from "../../code/languages.ts";
import { unlessTooCostly } from "../../code/parse.ts";
import { LineMatcher } from "../../search/content/line_matcher.ts";
import { compileQuery } from "../../search/content/query.ts";
import { escapeRegex } from "../../text/caller_regex.ts";
import { clipChars } from "../../text/clip.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Analysis, FileFindings, Located } from "./analysis.ts";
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
    describe: ({ kind, message }) => `${kind}: ${message}`,
    async examine({ name, text }): Promise<FileFindings> {
      const offsets = Array.from(pattern.matcher.matches(text), ({ start }) => start);
      if (offsets.length === 0) return { findings: [] };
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
      return { findings, isPartial: !uses || (found?.partial ?? true) };
    },
  };
}
