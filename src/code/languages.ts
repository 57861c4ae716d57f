import { ToolError } from "../base/errors.ts";
import type { Grammar } from "../threads/broker_messages.ts";
import { hasScriptBlocks } from "./script_blocks.ts";

export type Language = Grammar | "sql";

const SUFFIXES: Record<Language, string> = {
  python: "py pyi pyw",
  javascript: "js jsx mjs cjs",
  typescript: "ts mts cts",
  tsx: "tsx",
  go: "go",
  rust: "rs",
  c: "c h",
  cpp: "cpp cc cxx c++ hpp hh hxx h++ ipp tpp",
  java: "java",
  ruby: "rb rake gemspec ru",
  php: "php phtml",
  csharp: "cs csx",
  bash: "sh bash",
  powershell: "ps1 psm1",
  kotlin: "kt kts",
  sql: "sql ddl",
};
const OTHER_NAMES = new Map<string, Language>([["c#", "csharp"], ["golang", "go"], ["shell", "bash"]]);
const BY_SUFFIX = new Map(
  Object.entries(SUFFIXES).flatMap(([language, all]) => all.split(" ").map((one) => [one, language as Language])),
);

/** The language that a file's name or path suggests. */
export function languageOf(name: string): Language | undefined {
  if (/(^|[\\/])(Rakefile|Gemfile)$/.test(name)) return "ruby";
  if (hasScriptBlocks(name)) return "javascript";
  return BY_SUFFIX.get(/\.([^.\\/]+)$/.exec(name)?.[1].toLowerCase() ?? "");
}

/** The grammars of a language that a caller names, in full or by a suffix. TypeScript includes TSX. */
export function grammarsNamed(name: string): Grammar[] {
  const word = name.trim().toLowerCase().replace(/^\./, "");
  const language = Object.hasOwn(SUFFIXES, word) ? word as Language : OTHER_NAMES.get(word) ?? BY_SUFFIX.get(word);
  if (language && language !== "sql") return language === "typescript" ? [language, "tsx"] : [language];
  const known = Object.keys(SUFFIXES).filter((one) => one !== "sql").join(", ");
  throw new ToolError(
    "VALIDATION",
    `There is no grammar for ${JSON.stringify(name.slice(0, 40))}.`,
    `Use one of: ${known}.`,
  );
}

/** Whether a file of this name is parsed into a syntax tree. */
export function hasGrammar(name: string): boolean {
  return (languageOf(name) ?? "sql") !== "sql";
}
