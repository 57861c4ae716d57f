// One structural pattern, tried on file after file.
import { ToolError } from "../../base/errors.ts";
import { counted, namedList } from "../../base/wording.ts";
import type { Grammar } from "../../threads/broker_messages.ts";
import { compute } from "../../threads/compute.ts";
import { LIMITS } from "../../base/limits.ts";
import { grammarsNamed } from "../languages.ts";
import { grammarOf, type ParseContext } from "../parse.ts";
import { matchStructure, type StructuralMatches } from "./match.ts";
import { METAVARIABLE, metavariables } from "./template.ts";

const NOTHING: StructuralMatches = { ranges: [], edits: [] };
const NOTATION = "Write one whole expression or statement. $A is one node, and $$$A is any number of them.";

export class StructuralPattern {
  /** The longest word that every match holds. Empty if there is none. */
  readonly word: string;
  readonly #pattern: string;
  readonly #words: string[];
  readonly #grammars?: readonly Grammar[];
  readonly #accepted = new Set<Grammar>();
  readonly #rejected = new Set<Grammar>();
  readonly #noGrammar: string[] = [];
  readonly #tooLarge: string[] = [];
  readonly #faulty: string[] = [];

  /** Throws VALIDATION for an unknown language, or a replacement with a name that the pattern does not capture. */
  constructor(pattern: string, language?: string, private readonly replacement?: string) {
    this.#pattern = pattern.replaceAll("\r\n", "\n").trim();
    this.#words = this.#pattern.replace(METAVARIABLE, " ").match(/\w+/g) ?? [];
    this.word = this.#words.toSorted((a, b) => b.length - a.length)[0] ?? "";
    this.#grammars = language ? grammarsNamed(language) : undefined;
    const known = metavariables(pattern).filter((name) => !name.startsWith("_"));
    const unknown = metavariables(replacement ?? "").find((name) => !known.includes(name));
    if (!unknown) return;
    const hint = `It captures ${known.map((name) => `$${name}`).join(", ") || "nothing"}.`;
    throw new ToolError("VALIDATION", `The replacement uses $${unknown}, which the pattern does not capture.`, hint);
  }

  /** `text` has LF line ends. A file is parsed only if it holds every word of the pattern. */
  async matchesIn(name: string, text: string, { broker, job }: ParseContext): Promise<StructuralMatches> {
    if (!this.#words.every((word) => text.includes(word))) return NOTHING;
    const grammar = grammarOf({ name, text });
    if (this.#grammars && !this.#grammars.includes(grammar!)) return NOTHING;
    if (!grammar || text.length > LIMITS.parsedSource.value) {
      (grammar ? this.#tooLarge : this.#noGrammar).push(name);
      return NOTHING;
    }
    const input = { name, text, pattern: this.#pattern, replacement: this.replacement?.replaceAll("\r\n", "\n") };
    const found = await compute(job, matchStructure, input, { parserCode: (name) => broker.parserCode(name) });
    (found.isRejected ? this.#rejected : this.#accepted).add(grammar);
    if (found.isPartial && !found.isRejected) this.#faulty.push(name);
    return found;
  }

  /** What was not searched. Throws VALIDATION if the pattern was code in none of the languages that it was tried in. */
  gaps(): string[] {
    const rejected = [...this.#rejected].filter((grammar) => !this.#accepted.has(grammar));
    if (rejected.length > 0 && this.#accepted.size === 0) {
      throw new ToolError("VALIDATION", `The pattern does not parse as ${rejected.join(" or ")}.`, NOTATION);
    }
    return [
      ...namedList("The pattern does not parse as", rejected),
      ...namedList(`Skipped ${counted(this.#noGrammar.length, "file")} with no grammar`, this.#noGrammar),
      ...namedList(`Skipped, over ${LIMITS.parsedSource.text}`, this.#tooLarge),
      ...namedList("Could not be parsed in full, so matches may be missing", this.#faulty),
    ];
  }
}
