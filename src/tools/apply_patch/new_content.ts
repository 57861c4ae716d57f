// Works out what one part of a patch makes of its file. It only reads.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { notAFile } from "../../disk/reading.ts";
import { openDocument } from "../../files/open_document.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { TextDocument } from "../../text/edit/document.ts";
import type { MatchMethod } from "../../text/edit/match_lines.ts";
import { applyHunks, createdText } from "../../text/patch/apply.ts";
import { type FilePatch, patchFailed } from "../../text/patch/model.ts";
import type { ToolContext } from "../../toolkit/tool.ts";

/** What a file holds after one part of a patch. If it is empty, the file keeps its content. */
export interface NewContent {
  /** The content of a new file, which is encoded once its place is known. */
  text?: string;
  bytes?: Uint8Array;
  linkTarget?: string;
  /** The mode that a copy starts with. */
  mode?: number;
  loosened?: MatchMethod[];
}

function asLinkTarget(text: string, file: string): string {
  const target = text.replace(/\n$/, "");
  if (/^[^\0\n]+$/.test(target)) return target;
  throw patchFailed(`The target of the link ${file} must be one line.`, "Give the target as its only line.", { file });
}

export function createdContent({ hunks, isLink }: FilePatch, name: string): NewContent {
  const text = createdText(hunks, name);
  return isLink ? { linkTarget: asLinkTarget(text, name) } : { text };
}

async function open(context: ToolContext, plan: Plan, source: AllowedPath): Promise<TextDocument> {
  const target = plan.linkTarget(source);
  if (target === undefined) return await openDocument(context, plan, source);
  return await TextDocument.from(new TextEncoder().encode(target), { label: "utf-8", bomLength: 0, guessed: false });
}

/** `source` must exist. Throws unless the part fits it. */
export async function patchedContent(
  context: ToolContext,
  plan: Plan,
  part: FilePatch,
  source: AllowedPath,
): Promise<NewContent> {
  const [kind, file] = [plan.kind(source), source.shown];
  if (!kind) throw plan.policy.notFound(source);
  if (kind === "dir" || kind === "other") throw notAFile(source, kind);
  const quotesContent = part.hunks.length > 0 || (part.action === "delete" && !part.unquoted);
  if (quotesContent && Boolean(part.isLink) !== (kind === "link")) {
    const message = `${file} is a ${kind}, but the patch takes it for a ${part.isLink ? "link" : "file"}.`;
    throw patchFailed(message, "Look at it with get_file_info.", { file });
  }
  if (!quotesContent) {
    if (part.action !== "copy") return {};
    return kind === "link"
      ? { linkTarget: plan.linkTarget(source) }
      : { bytes: plan.read(source), mode: plan.mode(source) };
  }

  const document = await open(context, plan, source);
  const { bytes, loosened } = await applyHunks(document, part.hunks, file, plan.job);
  if (part.action === "delete") {
    if (bytes.length <= document.encoding.bomLength) return { loosened };
    throw patchFailed(
      `The patch deletes ${file}, which holds more than the patch removes.`,
      "Read the file. To delete it whatever it holds, use delete_file.",
      { file },
    );
  }
  if (kind === "link") return { linkTarget: asLinkTarget(new TextDecoder().decode(bytes), file) };
  return { bytes, loosened, mode: plan.mode(source) };
}
