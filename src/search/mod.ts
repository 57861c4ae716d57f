// Finds files, by name or by what they hold.
//
// There is one walk (walk/). It obeys ignore files and the policy, never follows a link, gives entries in the order of
// their paths, and keeps one tally of what it skipped. A `Selection` adds a call's paths and filters to it.
//
// A content search (content/) narrows in steps. A `CandidateSource` gives the files that may match: the plain walk, or
// the walk filtered by the index or ripgrep. `Candidates` checks their raw bytes for the literals that every match needs. The
// scanner then decodes what is left and runs the matcher on each line. Only the scanner decides what is a hit, so an
// answer is the same with and without ripgrep.
//
// The index (index/) makes both kinds of search quicker, by leaving out of the walker's listings what cannot match. It
// keeps the names, and the broker keeps the watches and the signatures. Whatever it does not know stays in the walk.
export type { CandidateSource } from "./content/ripgrep_filter.ts";
export type { Query } from "./content/query.ts";
export type { Skipped } from "./walk/walker.ts";
