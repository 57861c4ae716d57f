import * as z from "zod";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { EXECUTABLE, makeExecutable } from "../operations/executable.ts";
import { diffParameters, fileChangeParameters } from "../operations/parameters.ts";
import { writeText } from "../operations/write_text.ts";
import { shortHash } from "../text/hash.ts";
import { asBoolean } from "../toolkit/arguments.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { appendedFile, structureWarning } from "../toolkit/report/structure.ts";
import { defineTool } from "../toolkit/tool.ts";

const ENDINGS = { keep: undefined, lf: "\n", crlf: "\r\n" } as const;

const input = z.object({
  path: z.string(),
  content: z.string().optional().meta({ help: "The text." }),
  content_lines: z.array(z.string()).optional().meta({
    help: "The text as lines. Each gets a line end, and an append starts on a new line.",
  }),
  content_base64: z.string().optional().meta({ help: "Bytes, written exactly." }),
  mode: z.enum(["overwrite", "append", "create", "document"]).default("overwrite").meta({
    help:
      "`create` refuses a path that exists. `document` makes a DOCX from Markdown or an XLSX from CSV, and replaces one only with `allow_rewrite`.",
  }),
  encoding: z.string().optional().meta({
    help: "Write in this encoding, such as `utf-8`, `utf-8-bom`, `utf-16le` or `windows-1252`.",
  }),
  eol: z.enum(["keep", "lf", "crlf"]).default("keep").describe("Line ending").meta({
    help: "The line ending to write.",
  }),
  allow_rewrite: z.boolean().default(false).describe("Override REWRITE_BLOCKED").meta({
    help: "Write text that holds the marks of a read, or that goes in a binary document. It also drops those warnings.",
  }),
  executable: z.boolean().default(false).meta({ help: "Let all who may read it run it. A new file gets mode 755." }),
  ...fileChangeParameters,
  ...diffParameters,
});

function fromBase64(text: string): Uint8Array {
  // Callers also send the URL-safe alphabet, and too little padding.
  const digits = text.replace(/\s+/g, "").replace(/==?$/, "").replaceAll("-", "+").replaceAll("_", "/");
  try {
    return Uint8Array.fromBase64(digits);
  } catch {
    const hint = "Send only base64 digits, or text as content.";
    throw new ToolError("VALIDATION", "The content is not valid base64.", hint);
  }
}

function contentOf(args: z.output<typeof input>): string | Uint8Array {
  const { content, content_lines: lines, content_base64: base64 } = args;
  const given = [content, lines, base64].filter((form) => form !== undefined);
  // Some clients fill every parameter, the unused ones with empty values.
  if (given.length === 0 || given.filter((form) => form.length > 0).length > 1) {
    const message = "write_file needs exactly one of content, content_lines and content_base64.";
    throw new ToolError("VALIDATION", message, 'Send one of them. For an empty file, send content: "".');
  }
  const text = content || (lines ?? []).map((line) => `${line}\n`).join("");
  if (!base64 && args.encoding !== "base64") return text;
  if (args.eol !== "keep") {
    throw new ToolError(
      "VALIDATION",
      "Base64 is written exactly, so eol cannot apply.",
      "Leave eol out, or send text.",
    );
  }
  return fromBase64(base64 || text);
}

/** `overwrite: true` stands for that mode, and `overwrite: false` for `create`. */
function overwriteAsMode({ overwrite, ...args }: Record<string, unknown>): Record<string, unknown> {
  if (overwrite === undefined || overwrite === null || overwrite === "") return args;
  const replaces = asBoolean(overwrite);
  const mode = replaces ? "overwrite" : "create";
  const given = String(args.mode || mode).toLowerCase();
  if (replaces !== undefined && (given === "overwrite") === replaces) return { ...args, mode: given };
  if (replaces !== undefined && given === "document") return { allow_rewrite: replaces, ...args };
  throw new ToolError("VALIDATION", "overwrite does not agree with mode.", "Send only mode.");
}

async function cheapHash(plan: Plan, file: AllowedPath): Promise<string | undefined> {
  const isCheap = plan.kind(file) === "file" && plan.size(file) <= LIMITS.hashedRead.value;
  return isCheap ? shortHash(await plan.hash(file)) : undefined;
}

export const writeFile = defineTool({
  name: "write_file",
  summary: "Create, overwrite or append to a file, making its folders. To change part of one, use edit_file. " +
    "Mode document makes a DOCX from Markdown, or an XLSX from CSV.",
  details: "A file that exists keeps its encoding, its BOM, and its line ending if it uses just one. A new file " +
    "takes what `.editorconfig` or `.gitattributes` asks for, and is otherwise written as given, in UTF-8. " +
    "`encoding` and `eol` override both. Text that the encoding cannot hold is refused.",
  input,
  otherForms: overwriteAsMode,
  output: changeOutput.extend({ bytes_written: z.int().optional() }),
  changes: "always",
  destructive: true,
  examples: [
    { purpose: "Create a file", args: { path: "docs/notes.md", content: "# Notes\n", mode: "create" } },
    { purpose: "Add lines to a log", args: { path: "logs/app.log", content_lines: ["restarted"], mode: "append" } },
  ],
  run: (args, context) =>
    context.change(async (plan) => {
      const appends = args.mode === "append";
      const file = await plan.resolve(args.path, args.mode === "overwrite" ? "write" : "append");
      const content = contentOf(args);
      if (args.mode === "document") {
        return (await import("../operations/write_document.ts")).writeDocument(plan, file, content, args);
      }
      if (args.mode === "create" && plan.kind(file)) {
        throw new ToolError(
          "EXISTS",
          `${file.shown} exists.`,
          'Pass mode: "overwrite" to replace it, or use edit_file.',
        );
      }
      const how = appends ? "append" : "overwrite";
      const ending = ENDINGS[args.eol];
      const isNew = !plan.kind(file);
      const oldHash = appends && args.dry_run ? await cheapHash(plan, file) : undefined;
      const asLines = !args.content && args.content_lines !== undefined;
      const { seen } = context.journal;
      const written = await writeText(context, plan, file, content, {
        how,
        encoding: args.encoding,
        ending,
        asLines,
        seen,
        mode: args.executable ? EXECUTABLE : undefined,
      });
      if (args.executable) makeExecutable(plan, file);
      const content_hash = appends && !isNew && !args.dry_run ? await cheapHash(plan, file) : oldHash;
      const broken = appends ? await structureWarning(appendedFile(plan, file, written), context) : undefined;
      return { fields: { bytes_written: written, content_hash, structure_warning: broken }, isExact: isNew || appends };
    }),
  render: renderChange,
});
