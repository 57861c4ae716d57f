import type { SyntaxProblem } from "../data/syntax.ts";
import { languageOf } from "../languages.ts";
import { examineTree, type ParseContext, syntaxErrors, treeTask } from "../parse.ts";
import { withoutGrammarGaps } from "./grammar_gaps.ts";

export const findFirstError = treeTask("first_error", (root) => syntaxErrors(root).at(0));

/** The first syntax error of code that had none before. Undefined too if either version cannot be checked. */
export async function newSyntaxError(
  context: ParseContext,
  name: string,
  before: string,
  after: string,
): Promise<SyntaxProblem | undefined> {
  const firstError = (text: string): Promise<SyntaxProblem | undefined> =>
    examineTree(context, findFirstError, { name, text });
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
