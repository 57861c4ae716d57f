// Every limit that a user can meet. The code, its messages and docs/reference/limits.md all read this table, and
// tests/limits has a case for each row.
import { humanSize } from "./wording.ts";

const KB = 1024;
const MB = 1024 * KB;
const GB = 1024 * MB;

/** Any unit but bytes and milliseconds is a plural noun. */
type Unit = "bytes" | "ms" | (string & Record<never, never>);

export interface Limit {
  readonly value: number;
  readonly unit: Unit;
  /** The value as messages and docs show it: `64 MB`, `4 s`, `10,000 files`. */
  readonly text: string;
  readonly what: string;
  /** What happens past the limit: an error code, or a sentence. */
  readonly past: string;
}

function limit(value: number, unit: Unit, what: string, past: string): Limit {
  return { value, unit, text: withUnit(value, unit), what, past };
}

function withUnit(value: number, unit: Unit): string {
  if (unit === "bytes") return humanSize(value);
  if (unit === "ms") return `${value / 1000} s`;
  // toLocaleString would load ICU's data at every start.
  return `${String(value).replace(/\B(?=(\d{3})+$)/g, ",")} ${unit}`;
}

const CALLS = {
  message: limit(100 * MB, "bytes", "A message from the client", "TOO_LARGE"),
  // A message thousands of levels deep can be posted to a Worker but not received, and then the port stops.
  argumentDepth: limit(100, "levels", "Nesting in a call's arguments", "VALIDATION"),
  callsAtOnce: limit(16, "calls", "Calls at once to each tool that only reads, and to all the others", "They wait"),
  unreadOutput: limit(MB, "bytes", "Output that the client has not read", "Calls wait, and then input pauses"),
  waitingRequests: limit(128 * MB, "bytes", "Requests that have no answer yet", "Input pauses"),
  unreadLog: limit(64 * KB, "bytes", "A thread's log lines that stderr has not taken", "Lines are dropped and counted"),
  result: limit(40 * KB, "bytes", "Each form of a result (`--max-response-size`)", "It is cut, and says how to go on"),
  readPageBytes: limit(36_000, "bytes", "A read that names no number of lines", "The rest is on the next page"),
  readPageLines: limit(1990, "lines", "The same, with its status line", "The rest is on the next page"),
  searchPage: limit(200, "matches", "A page of a search (`--max-search-results`)", "The rest is on the next page"),
  listPage: limit(500, "entries", "A page of a listing (`--max-list-items`)", "The rest is on the next page"),
  links: limit(40, "links", "Symbolic links followed in one path", "IO"),
  openApprovals: limit(64, "approvals", "Unanswered approvals in MCP 2026-07-28", "The oldest must be asked again"),
  approvalFiles: limit(200, "files", "The files that an approval shows", "The rest is left out"),
  approvalDiff: limit(20_000, "bytes", "The diff that an approval shows", "The rest is left out"),
  auditPaths: limit(100, "paths", "A line of the audit log", "The rest is left out"),
  auditLog: limit(10 * MB, "bytes", "The audit log", "It is rotated, and three old files are kept"),
};

const READING = {
  // Such a file is read once and whole, so its text, hash and line count are of the same moment.
  hashedRead: limit(16 * MB, "bytes", "A file whose hash and line count come with a read", "Ask `get_file_info`"),
  surveyedText: limit(GB, "bytes", "Text that `get_file_info` hashes unasked", 'It takes `detail: "full"`'),
  // Models take an image of at most 5 MB in base64.
  media: limit(3_750_000, "bytes", "Images and audio in a result", "They are not sent, and a note says so"),
  walkTime: limit(25_000, "ms", "A search, an analysis or a walk", "The status is `partial`, with what was found"),
  computeTime: limit(10_000, "ms", "Matching, parsing and diffing in one call, beyond 2 s for each MB", "TIMEOUT"),
  globLength: limit(4096, "characters", "A glob", "VALIDATION"),
  globAlternatives: limit(10_000, "alternatives", "What a glob's braces expand to", "VALIDATION"),
  ignoreFile: limit(MB, "bytes", "An ignore file", "Later rules are not read"),
  searchedLine: limit(8 * MB, "bytes", "A line that is searched in one piece", "A note says what can be missed"),
  shownLine: limit(300, "characters", "A line in a search result", "It is clipped around its first match"),
  // A tree takes many times the size of its text, and WebAssembly never gives memory back.
  parsedSource: limit(4 * MB, "bytes", "A source file that is parsed", "TOO_LARGE. `analyze_code` skips and names it"),
  checkedFile: limit(8 * MB, "bytes", "Any other file whose syntax is checked", "It is not checked"),
  historyDiff: limit(512 * MB, "bytes", "Old and new contents in a diff of history", "TOO_LARGE"),
};

const DOCUMENTS = {
  documentFile: limit(256 * MB, "bytes", "A document or an image that is read", "TOO_LARGE. A search counts it"),
  documentInflated: limit(256 * MB, "bytes", "The XML of a document, unpacked", "TOO_LARGE"),
  documentParts: limit(50_000, "parts", "The zip of a document", "TOO_LARGE"),
  documentElements: limit(2_000_000, "XML elements", "One table, slide or list of styles", "TOO_LARGE"),
  documentText: limit(64_000_000, "characters", "The text of a document, or of the part asked for", "TOO_LARGE"),
  documentCache: limit(128 * MB, "bytes", "The text of documents that is kept for later calls", "Some are read again"),
  imagePixels: limit(110_000_000, "pixels", "An image that is read", "TOO_LARGE"),
  imageSide: limit(1568, "pixels", "Each side of an image that is sent", "It is scaled down"),
  imageSent: limit(700 * KB, "bytes", "An image that is sent", "It is scaled down"),
};

const ARCHIVES = {
  archiveMembers: limit(100_000, "members", "An archive", "TOO_LARGE"),
  readMember: limit(128 * MB, "bytes", "A member that `read_file` reads", "TOO_LARGE. It can still be extracted"),
  archiveContents: limit(256 * MB, "bytes", "What one call of `archive` packs or unpacks", "TOO_LARGE"),
  tarLength: limit(4 * GB, "bytes", "A tar or tar.gz, unpacked", "TOO_LARGE"),
};

const CHANGING = {
  editedFile: limit(
    64 * MB,
    "bytes",
    "A file that is edited across lines, overwritten, compared by line, searched across lines or read by the shell",
    "TOO_LARGE. It can still be read, searched, moved, appended to, and edited within lines or by column. `--auto-occ` does not check it",
  ),
  editResult: limit(256 * MB, "bytes", "A file as an edit leaves it", "TOO_LARGE"),
  literalMatches: limit(5_000_000, "matches", "The text of one edit", "TOO_LARGE"),
  looseMatches: limit(200_000, "places", "Lines of an edit that match only apart from whitespace", "AMBIGUOUS"),
  replacements: limit(1_000_000, "replacements", "One regex edit or `multi_edit`", "TOO_LARGE"),
  newText: limit(128 * MB, "bytes", "New text in one regex edit or `multi_edit`", "TOO_LARGE"),
  rewrittenFiles: limit(10_000, "files", "What one change rewrites, or moves to a trash on another disk", "TOO_LARGE"),
  changeContents: limit(GB, "bytes", "Old and new contents in one change, or `--backup-max-size` if less", "TOO_LARGE"),
  replacedFiles: limit(1000, "files", "What `project_replace` changes (`max_files`)", "TOO_LARGE"),
  newWordFile: limit(MB, "bytes", "Markdown for a new Word file", "TOO_LARGE"),
  newExcelFile: limit(8 * MB, "bytes", "CSV for a new Excel file", "TOO_LARGE"),
  pipelineSteps: limit(20, "steps", "A pipeline", "VALIDATION"),
  mirroredFiles: limit(10_000, "files", "What `wsl` copies in one call", "TOO_LARGE"),
  minifiedSource: limit(8 * MB, "bytes", "A source file for `minify_js`", "TOO_LARGE"),
  conventionsFile: limit(256 * KB, "bytes", "An `.editorconfig` or `.gitattributes`", "It is not read"),
  checkTime: limit(2000, "ms", "Parsing for the structure checks of a change", "The change is made without them"),
  allChecksTime: limit(750, "ms", "The structure checks of a change to many files", "The rest is not checked"),
  referenceTime: limit(1000, "ms", "Finding `referenced_by` for a move or an extract", "A note says so"),
  lockWait: limit(55_000, "ms", "Waiting for another server's change", "LOCKED"),
};

const SHELL = {
  scriptTime: limit(10_000, "ms", "A script, with any second run of it", "TIMEOUT"),
  scriptCharacterInput: limit(
    2 * MB,
    "bytes",
    "Input to `jq`, `tr`, `rev`, `fold`, `expand`, `unexpand`, `od`, `strings` or `html-to-markdown`",
    "TOO_LARGE",
  ),
  scriptLineInput: limit(
    8 * MB,
    "bytes",
    "Input to `sort`, `uniq`, `comm`, `cut`, `paste`, `nl`, `column`, `join`, `tac`, `diff` or `xargs`, or a file for `sed` or `awk`",
    "TOO_LARGE",
  ),
  scriptMemory: limit(200 * MB, "bytes", "A script's memory, beyond ten times what it has read", "TOO_LARGE"),
  scriptSteps: limit(20_000, "file operations", "A script's change", "TOO_LARGE"),
};

const SERVICES = {
  // Shorter than `lockWait`, since a git call holds the lock.
  gitTime: limit(50_000, "ms", "One run of git, including a credential helper", "TIMEOUT"),
  gitShown: limit(8 * MB, "bytes", "A diff, log or file that git shows", "It is cut, and a note says so"),
  gitOutput: limit(64 * MB, "bytes", "Any other output of git", "TOO_LARGE"),
  restoredFiles: limit(1000, "files", "One git `restore`", "TOO_LARGE"),
  githubTime: limit(25_000, "ms", "One request to GitHub", "TIMEOUT"),
  githubAnswer: limit(32 * MB, "bytes", "An answer from GitHub", "TOO_LARGE"),
  gitlabTime: limit(20_000, "ms", "One call of `gitlab_issues`", "TIMEOUT"),
  gitlabAnswer: limit(16 * MB, "bytes", "An answer from GitLab", "TOO_LARGE"),
};

export const LIMITS = { ...CALLS, ...READING, ...DOCUMENTS, ...ARCHIVES, ...CHANGING, ...SHELL, ...SERVICES };

export type LimitName = keyof typeof LIMITS;

/** The limits under the headings of their page. */
export const LIMIT_GROUPS: Record<string, Record<string, Limit>> = {
  "Calls and results": CALLS,
  "Reading and searching": READING,
  "Documents and images": DOCUMENTS,
  "Archives": ARCHIVES,
  "Changing": CHANGING,
  "The shell": SHELL,
  "Git and issues": SERVICES,
};
