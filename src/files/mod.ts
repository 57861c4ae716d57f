// A file as text. `FileDecoder` alone decides whether bytes are text and in which encoding, with the help of the
// project's .editorconfig (conventions.ts). There are two ways to open a file on top of it:
// - `OpenFile` reads one of any size from disk, and finds lines without decoding the whole (line_reader.ts);
// - `openDocument` loads one from a plan, as a `TextDocument` that edits are spliced into.
export type { FileContext } from "./context.ts";
