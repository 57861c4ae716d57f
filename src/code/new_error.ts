import type { SyntaxProblem } from "../text/syntax.ts";
import { type GrammarSource, syntaxErrors, withTree } from "./parse.ts";

const PARSE_MS = 1000;

/** The first syntax error of code that had none before. Undefined too if either version cannot be checked. */
export async function newSyntaxError(
  broker: GrammarSource,
  name: string,
  before: string,
  after: string,
): Promise<SyntaxProblem | undefined> {
  try {
    const error = await withTree(broker, name, after, (root) => syntaxErrors(root)[0], PARSE_MS);
    return error && await withTree(broker, name, before, (root) => syntaxErrors(root).length === 0, PARSE_MS)
      ? error
      : undefined;
  } catch {
    return undefined;
  }
}
