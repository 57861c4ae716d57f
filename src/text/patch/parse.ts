import { isDirective, parseEnvelope } from "./envelope.ts";
import { type FilePatch, patchFailed } from "./model.ts";
import { COMMIT_START } from "./unified_body.ts";
import { parseUnified } from "./unified.ts";

function isHeader(line: string): boolean {
  return /^(diff --git |--- |@@)/.test(line) || COMMIT_START.test(line) || isDirective(line.trimStart());
}

function changesNothing({ action, hunks, executable }: FilePatch): boolean {
  return action === "update" && executable === undefined &&
    hunks.every(({ lines }) => lines.every(({ mark }) => mark === " "));
}

/** Reads either dialect. Throws PATCH_FAILED for anything that looks like a change and cannot be carried out. */
export function parsePatch(patch: string): FilePatch[] {
  let lines = patch.replace(/^\ufeff/, "").replace(/\n$/, "").split("\n");
  const firstHeader = lines.find(isHeader) ?? "";
  // A CR on a header was added on the way. One on a hunk's lines alone belongs to the file.
  if (firstHeader.endsWith("\r")) lines = lines.map((line) => line.replace(/\r$/, ""));
  const files = isDirective(firstHeader.trimStart()) ? parseEnvelope(lines) : parseUnified(lines);
  const idle = files.find(changesNothing);
  if (files.length > 0 && !idle) return files;
  throw patchFailed(
    `The patch has no hunk that changes ${idle?.names[0] ?? "anything"}.`,
    "Send a unified diff or a *** Begin Patch envelope: @@, then lines that start with a space, - or +.",
  );
}
