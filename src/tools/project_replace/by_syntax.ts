// The options of project_replace that need a syntax tree: structural, within and skip_members.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { counted, namedList } from "../../base/wording.ts";
import { hasGrammar } from "../../code/languages.ts";
import { examineTree } from "../../code/parse.ts";
import { StructuralPattern } from "../../code/patterns/structural.ts";
import { findRoles, type Role } from "../../code/tokens.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { openIfText } from "../../files/open_document.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { spliceText } from "../../operations/edit_text.ts";
import { editsIn, naming, replacingAll, type Sought } from "../../operations/matching_files.ts";
import type { TextDocument } from "../../text/edit/document.ts";
import type { Edit } from "../../text/edit/splicer.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { ReplaceArgs } from "./mod.ts";

type Found = Awaited<ReturnType<typeof editsIn>>;

export interface SyntaxReplacer {
  /** A text that every file with a match holds. */
  sought: Sought;
  /** A binary file is counted in `skipped`. */
  editsIn(file: AllowedPath, skipped: { binaries: number }): Promise<Found>;
  /** Sentences on the matches that were or may have been left, through no choice of the caller's. */
  gaps(): string[];
  /** All hits by their kind, those that were left included. */
  kinds?: Record<string, number>;
}

/** A preview with no filter parses this much text, only to count the kinds of its hits. */
const PREVIEWED_CHARACTERS = 512 * 1024;

export function syntaxReplacer(args: ReplaceArgs, sought: Sought, plan: Plan, context: ToolContext): SyntaxReplacer {
  return args.structural ? structural(args, plan, context) : byRole(args, sought, plan, context);
}

function planned(file: AllowedPath, document: TextDocument, edits: Edit[], plan: Plan): Found {
  if (edits.length === 0) return undefined;
  const apply = (): void => naming(file, () => spliceText(plan, file, document, edits));
  return { document, edits, count: edits.length, apply };
}

function structural(args: ReplaceArgs, plan: Plan, context: ToolContext): SyntaxReplacer {
  if (args.within?.length || args.skip_members || !args.case_sensitive) {
    const message = "A structural pattern takes no within, skip_members or case_sensitive.";
    throw new ToolError("VALIDATION", message, "Drop them. It never matches inside a comment or a string.");
  }
  const pattern = new StructuralPattern(args.find, args.language, args.replace);
  let nested = 0;
  let longer = 0;
  return {
    sought: { find: pattern.word || "^", literal: false },
    async editsIn(file, skipped): Promise<Found> {
      await plan.job.yieldIfDue();
      const document = await openIfText(context, plan, file);
      if (!document) {
        skipped.binaries++;
        return undefined;
      }
      const { ranges, edits, withTails = 0 } = await pattern.matchesIn(file.shown, document.text, context);
      nested += ranges.length - edits.length;
      longer += withTails;
      return planned(file, document, edits, plan);
    },
    gaps: () => [
      ...nested > 0 ? [`Matches inside another match were left: ${nested}. Repeat the call for them.`] : [],
      ...longer > 0
        ? [`Matches that go on past the pattern, as with an else, kept that part: ${longer}. Check them.`]
        : [],
      ...pattern.gaps(),
    ],
  };
}

function byRole(args: ReplaceArgs, sought: Sought, plan: Plan, context: ToolContext): SyntaxReplacer {
  const within: readonly string[] = args.within?.length ? args.within : ["code", "comments", "strings"];
  const filters = Boolean(args.within?.length) || args.skip_members;
  const request = replacingAll(sought, args.replace);
  const kinds: Record<string, number> = {};
  const unparsed: string[] = [];
  let allowance = filters ? Infinity : PREVIEWED_CHARACTERS;
  const count = (kind: string, hits: number): void => {
    kinds[kind] = (kinds[kind] ?? 0) + hits;
  };

  async function rolesIn(name: string, { text }: TextDocument, edits: Iterable<Edit>): Promise<Role[] | undefined> {
    if (!hasGrammar(name) || text.length > Math.min(allowance, LIMITS.parsedSource.value)) return undefined;
    allowance -= text.length;
    const ranges = Array.from(edits, ({ start, end }) => ({ start, end }));
    return await examineTree(context, findRoles, { name, text, ranges }).catch((error) => {
      // A plain preview must not fail for want of a parser.
      if (filters || !(error instanceof ToolError) || error.code !== "TOOL_UNAVAILABLE") throw error;
      return undefined;
    });
  }

  return {
    sought,
    kinds,
    async editsIn(file, skipped): Promise<Found> {
      const found = await editsIn(file, request, plan, context, skipped);
      if (!found) return undefined;
      const roles = await rolesIn(file.shown, found.document, found.edits);
      if (!roles) count("unparsed", found.count);
      for (const { kind, isMember } of roles ?? []) count(isMember && kind === "code" ? "members" : kind, 1);
      if (!filters) return found;
      if (roles?.some(({ kind }) => kind === "unparsed") ?? true) unparsed.push(file.shown);
      if (!roles) return undefined;
      const edits = [...found.edits].flatMap((edit, at) => {
        const { kind, isMember, shorthand } = roles[at];
        if (!within.includes(kind) || (args.skip_members && isMember)) return [];
        const isFirst = shorthand && roles[at - 1]?.shorthand?.start !== shorthand.start;
        if (!args.skip_members || !isFirst) return [edit];
        // `{ total }` becomes `{ total: sum }`, which keeps the key.
        const { text } = found.document;
        const lead = `${text.slice(shorthand.start, shorthand.end)}: ${text.slice(shorthand.start, edit.start)}`;
        return [{ start: shorthand.start, end: edit.end, text: lead + edit.text }];
      });
      const kept = planned(file, found.document, edits, plan);
      return kept && { ...kept, notes: found.notes };
    },
    gaps: () =>
      namedList(
        `Matches left in text with no grammar, or too large to parse, in ${counted(unparsed.length, "file")}`,
        unparsed,
      ),
  };
}
