// Pure functions over strings and bytes. Nothing here touches a file.
// encoding/ turns bytes into text. A `TextDocument` (edit/) shows that text as a "view", with no BOM and with LF line
// endings. edit/ and patch/ find edits in the view, and the splicer applies them to the bytes, copying all the others.
// diff/ compares and merges texts, glob/ matches paths, and matcher.ts finds patterns for search and replace alike.
// pattern/ translates the regexes and replacements of other dialects.
export type { Edit } from "./edit/splicer.ts";
