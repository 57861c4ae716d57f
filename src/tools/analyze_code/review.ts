// The actions that look for faults: lint and sec.
import { namedList } from "../../base/wording.ts";
import { dataFaults } from "../../code/checks/data_faults.ts";
import type { Finding } from "../../code/checks/finding.ts";
import { withoutGrammarGaps } from "../../code/checks/grammar_gaps.ts";
import { conflictMarkers, mixedLineEnds } from "../../code/checks/line_faults.ts";
import { findCredentials, findDangerousCalls, lintTree } from "../../code/checks/tasks.ts";
import { hasKnownSyntax } from "../../code/data/syntax.ts";
import { hasGrammar, languageOf } from "../../code/languages.ts";
import { examineTree, unlessTooCostly } from "../../code/parse.ts";
import { compute } from "../../threads/compute.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Analysis, FileFindings, Source } from "./analysis.ts";

const UNPARSED: FileFindings = { findings: [], isPartial: true };
const describe = ({ severity, kind, message }: Finding): string => `${severity} ${kind}: ${message}`;
const isSyntaxError = ({ kind }: Finding): boolean => kind === "syntax_error";

export function lint(context: ToolContext): Analysis {
  const unchecked: string[] = [];
  async function structure({ name, text }: Source): Promise<FileFindings> {
    if (hasKnownSyntax(name)) {
      const findings = await dataFaults(name, text, context.job);
      return findings ? { findings } : UNPARSED;
    }
    if (!hasGrammar(name)) {
      unchecked.push(name);
      return { findings: [] };
    }
    const parsed = (code: string): Promise<FileFindings | undefined> =>
      unlessTooCostly(examineTree(context, lintTree, { name, text: code }));
    const outcome = await parsed(text) ?? UNPARSED;
    if (!outcome.findings.some(isSyntaxError)) return outcome;
    // The replacements can make different keys look alike, so only the syntax is judged again.
    const plain = withoutGrammarGaps(text, languageOf(name));
    const again = plain === text ? outcome : await parsed(plain) ?? outcome;
    return {
      findings: [...again.findings.filter(isSyntaxError), ...outcome.findings.filter((it) => !isSyntaxError(it))],
    };
  }
  return {
    subject: "problems",
    notes: () => namedList("Syntax not checked, for want of a grammar", unchecked),
    reads: () => true,
    describe,
    async examine(source): Promise<FileFindings> {
      const conflicts = conflictMarkers(source.text);
      // A parser would only report the markers again, less clearly.
      const { findings, isPartial }: FileFindings = conflicts.length > 0
        ? { findings: conflicts }
        : await structure(source);
      return { findings: [...findings, ...mixedLineEnds(source.text)], isPartial };
    },
  };
}

/** No finding quotes the file, since a line with a dangerous call may hold a credential too. */
export function sec(context: ToolContext): Analysis {
  return {
    subject: "credentials or dangerous calls",
    reads: () => true,
    describe,
    async examine({ name, text }): Promise<FileFindings> {
      const credentials = await compute(context.job, findCredentials, { name, text });
      if (!hasGrammar(name)) return { findings: credentials };
      const { findings, isPartial } = await unlessTooCostly(examineTree(context, findDangerousCalls, { name, text })) ??
        UNPARSED;
      return { findings: [...credentials, ...findings], isPartial };
    },
  };
}
