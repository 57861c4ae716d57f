import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { knownEncoding } from "../../text/encoding/encodings.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";
import type { CommonFields } from "../../toolkit/output.ts";
import { type Failure, listedPaths, noPath, remainingNotice } from "../../toolkit/several_paths.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { readMany } from "./read_many.ts";
import { type FileResult, readOne } from "./read_one.ts";
import { pageSettings, READ_INPUT, readRequest } from "./request.ts";
import { fileSection, statusLine } from "./status_line.ts";

export type ReadResult = CommonFields & (FileResult | { files: (FileResult | Failure)[] }) & {
  textOnly: { compact: boolean; media: ContentBlock[] };
};

export const readFile = defineTool({
  name: "read_file",
  summary:
    "Read a file, or several, whole, by lines or by symbol; PDF, Office and images too. Pass content_hash on to edits.",
  details: [
    "The first text block is the file's text, with its own line ends and no BOM. The second gives the range, the hash " +
    "and how to go on. To get the rest of a cut result, repeat the call with the arguments in `continuation`.",
    '`mode: "outline"` lists the definitions with their lines and signatures, and `symbol` reads one, with its decorators and ' +
    "`export` but not the comments above it. Both know Python, JavaScript, TypeScript, Go, Rust, C, C++, Java, Ruby, " +
    `PHP, C#, Kotlin, Bash, PowerShell, script blocks, SQL, Markdown headings, test blocks and the keys of JSON, YAML and TOML, in files of up to ${LIMITS.parsedSource.text}. Overloads, \`symbols\` and \`ranges\` come in the file's order, each after a line that starts with \`==>\`.`,
    "The outline of a CSV or TSV file gives its separator, columns, number of rows and commonest values.",
    `Files of any size are streamed. Over ${LIMITS.hashedRead.text} there is no hash and no line count, so a tail costs only the tail; ` +
    "`get_file_info` gives both. A tail that does not fit keeps its last lines.",
    "A long line is clipped and marked. With `max_line_length: 0` it comes whole, over several pages if need be.",
    "PDF, DOCX, XLSX, PPTX, ODT, ODS, ODP, EPUB, DOC, XLS and MSG files are read as their text, and `format` says so. " +
    'RTF, EML and notebooks are text files; `mode: "document"` gives their readable form. `pages` chooses pages or ' +
    'slides, and `sheet` and `range` choose cells. `mode: "image"` sends PDF pages as pictures, five to a call.',
    `Images are turned upright and scaled to at most ${LIMITS.imageSide.text} a side and ${LIMITS.imageSent.text}. ` +
    `PNG, JPEG, GIF, WebP, BMP and audio come as media blocks, up to ${LIMITS.media.text} in a result. For any other binary file you get ` +
    'its size and type; `encoding: "base64"` gets the bytes.',
    "With `paths`, each file follows a line that starts with `==>`, and one that fails makes the result `partial`.",
  ].join("\n\n"),
  input: READ_INPUT,
  output: z.object({
    path: z.string(),
    content: z.string(),
    content_hash: z.string(),
    start_line: z.int(),
    end_line: z.int(),
    total_lines: z.int(),
    size: z.int(),
    encoding: z.string(),
    mime_type: z.string(),
    format: z.string(),
    note: z.string(),
    files: z.array(z.custom<FileResult | Failure>()),
  }).partial(),
  changes: "never",
  examples: [
    { purpose: "Read a file", args: { path: "src/cart.ts" } },
    { purpose: "Read numbered lines", args: { path: "src/main.ts", start_line: 3, end_line: 4, line_numbers: true } },
    { purpose: "List what a file defines", args: { path: "src/cart.ts", mode: "outline" } },
    { purpose: "See the end of a log", args: { path: "logs/app.log", tail: 2 } },
    { purpose: "Read several files", args: { paths: ["README.md", "package.json"] } },
  ],
  async run(args, context): Promise<ReadResult> {
    const { policy } = context;
    const request = readRequest(args, context.settings);
    const settings = pageSettings(request, context.settings);
    if (request.encoding && !request.base64) await knownEncoding(request.encoding);
    const paths = listedPaths(args);
    if (paths) return await readMany(paths, request, { ...context, settings });
    if (args.path === undefined) throw noPath();
    const budget = { bytes: settings.maxResponseSize, media: LIMITS.media.value };
    const { result, media } = await readOne(await policy.resolve(args.path, "read"), request, budget, context);
    const textOnly = { compact: settings.compact, media: media ?? [] };
    return { status: result.content === "" ? "empty" : "ok", ...result, textOnly };
  },
  render(result) {
    const { compact, media } = result.textOnly;
    const block = (text: string): ContentBlock => ({ type: "text", text });
    if ("files" in result) {
      const sections = result.files.map((file) => fileSection(file, compact));
      return [block([...sections, ...remainingNotice(result)].join("\n")), ...media];
    }
    return [...result.content === undefined ? media : [block(result.content)], block(statusLine(result, compact))];
  },
});
