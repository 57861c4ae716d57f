// Correct JavaScript and TypeScript that the grammars refuse.

const blank = (text: string): string => " ".repeat(text.length);
const asName = (text: string): string => "_".repeat(text.length);

/** Each replacement keeps the length, and keeps the code valid wherever else its pattern happens to match. */
const GAPS: readonly [syntax: RegExp, standIn: (text: string) => string][] = [
  // Variance: `<in out T>`.
  [/\b(?:in out|in|out)(?<=(?:[<,]|^)[ \t]{0,80}(?:in out|in|out)) (?=[A-Z]\w*(?: extends| =|[,>]|$))/gm, blank],
  // A reserved word as an exported name, and the like: `export { nothing as null }`.
  [/(?<=\w as )[a-z]+(?=\s*[,}])/g, asName],
  // A nameless function that is only declared.
  [/(?<=\bexport )default function(?= ?[(<])/g, () => "function _______"],
  [/(?<=\bexport )type(?= \*)/g, blank],
  // An imported type in an array or with arguments.
  [/\bimport\(["'][^"'\n]*["']\)/g, asName],
  // A tagged template may hold any escape.
  [/\\[xu](?![\da-fA-F]{4})/g, () => "\\n"],
];

/** The text, with every position kept, in a form that the grammar accepts if the code is right. */
export function withoutGrammarGaps(text: string, language: string | undefined): string {
  if (language !== "javascript" && language !== "typescript" && language !== "tsx") return text;
  return GAPS.reduce((result, [syntax, standIn]) => result.replace(syntax, standIn), text);
}
