import { LIMITS } from "../../base/limits.ts";
import type { SyntaxProblem } from "../data/syntax.ts";
import { languageOf } from "../languages.ts";
import { type GrammarSource, syntaxErrors, withTree } from "../parse.ts";
import { withoutGrammarGaps } from "./grammar_gaps.ts";

/** The first syntax error of code that had none before. Undefined too if either version cannot be checked. */
export async function newSyntaxError(
  broker: GrammarSource,
  name: string,
  before: string,
  after: string,
): Promise<SyntaxProblem | undefined> {
  const firstError = (text: string): Promise<SyntaxProblem | undefined> =>
    withTree(broker, name, text, (root) => syntaxErrors(root)[0], LIMITS.sourceCheckTime.value);
  const trueError = async (text: string): Promise<SyntaxProblem | undefined> => {
    const error = await firstError(text);
    const plain = error ? withoutGrammarGaps(text, languageOf(name)) : text;
    return plain === text ? error : await firstError(plain);
  };
  try {
    const error = await trueError(after);
    return error && !await trueError(before) ? error : undefined;
  } catch {
    return undefined;
  }
}
