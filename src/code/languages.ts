import type { Grammar } from "../threads/broker_messages.ts";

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
  sql: "sql ddl",
};
const BY_SUFFIX = new Map(
  Object.entries(SUFFIXES).flatMap(([language, all]) => all.split(" ").map((one) => [one, language as Language])),
);

/** The language that a file's name or path suggests. */
export function languageOf(name: string): Language | undefined {
  if (/(^|[\\/])(Rakefile|Gemfile)$/.test(name)) return "ruby";
  return BY_SUFFIX.get(/\.([^.\\/]+)$/.exec(name)?.[1].toLowerCase() ?? "");
}

/** Whether a file of this name is parsed into a syntax tree. */
export function hasGrammar(name: string): boolean {
  return (languageOf(name) ?? "sql") !== "sql";
}
