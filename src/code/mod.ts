// What a file's syntax tells: its definitions, the uses of a name, and its faults. It takes text, never a path to open.
//
// languages.ts picks a language by the file's name. parse.ts lends a tree-sitter tree for the length of one callback,
// under limits of size and time, with a grammar that the broker supplies. definitions/ turns a tree into one list of
// definitions for every language; SQL and Markdown need no tree. checks/ gives the findings of `lint` and `sec`.
// data/ checks JSON, XML, YAML and TOML with their own parsers, and lists their keys. patterns/ matches and rewrites
// code with ast-grep, tokens.ts tells code from comments and strings, and references/ finds and mends imports.
export type { Finding } from "./checks/finding.ts";
export type { Definition } from "./definitions/definition.ts";
