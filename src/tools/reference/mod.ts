// The tools of @modelcontextprotocol/server-filesystem, by its names and parameters.
import * as z from "zod";
import type { ContentBlock } from "../../threads/core_messages.ts";
import type { Status } from "../../toolkit/output.ts";
import { defineTool, type Tool, type ToolContext } from "../../toolkit/tool.ts";

/** Only `content` is sent, as both forms of the result. The rest is for the audit log. */
export type Answer = { status: Status; backup_id?: string; content: string | ContentBlock[] };

type Handlers = typeof import("./handlers.ts");
type Traits = Partial<Pick<Tool, "output" | "changes" | "destructive" | "idempotent">>;
type Handler<Args> = (args: Args, context: ToolContext) => Answer | Promise<Answer>;

function tool<Shape extends z.ZodRawShape>(
  name: string,
  summary: string,
  shape: Shape,
  pick: (handlers: Handlers) => Handler<z.output<z.ZodObject<Shape>>>,
  traits: Traits = {},
): Tool {
  return defineTool({
    name,
    summary,
    input: z.object(shape),
    output: z.object({ content: z.string() }) as z.ZodObject,
    changes: "never",
    examples: [],
    load: () => import("./handlers.ts"),
    run: (args, context, handlers) => pick(handlers)(args, context),
    render: ({ content }) => content,
    ...traits,
  });
}

/** Built on demand, so that the other profiles do not pay for the schemas. */
export function referenceTools(): Tool[] {
  const path = z.string();
  const lines = (which: string): z.ZodOptional<z.ZodNumber> =>
    z.number().min(0).optional().describe(`Only this many lines, from the ${which}`);
  const excerpt = { path, tail: lines("end"), head: lines("start") };
  const excludePatterns = z.array(z.string()).default([]).describe("Globs to leave out, relative to path");
  const edits = z.array(z.object({ oldText: z.string(), newText: z.string() }));
  return [
    tool("read_file", "An older name for read_text_file.", excerpt, (run) => run.readText),
    tool("read_text_file", "Read a text file: all of it, or its head or its tail.", excerpt, (run) => run.readText),
    tool(
      "read_media_file",
      "Read an image or a sound. Any other file comes as a base64 resource.",
      { path },
      (run) => run.readMedia,
      { output: z.object({ content: z.array(z.custom<ContentBlock>()) }) },
    ),
    tool(
      "read_multiple_files",
      "Read several text files in one call. One that fails does not stop the rest.",
      { paths: z.array(path).min(1) },
      (run) => run.readSeveral,
    ),
    tool(
      "write_file",
      "Create a file, or replace all of its text. To change part of one, use edit_file.",
      { path, content: z.string() },
      (run) => run.write,
      { changes: "always", destructive: true, idempotent: true },
    ),
    tool(
      "edit_file",
      "Replace pieces of a text file, in order, all or none. Each oldText must occur once. Returns a diff.",
      { path, edits, dryRun: z.boolean().default(false).describe("Show the diff and change nothing") },
      (run) => run.edit,
      { changes: "always", destructive: true },
    ),
    tool(
      "create_directory",
      "Make a folder and its parents. Fine if it exists.",
      { path },
      (run) => run.makeFolder,
      { changes: "always", idempotent: true },
    ),
    tool("list_directory", "List a folder, each entry marked [FILE] or [DIR].", { path }, (run) => run.list),
    tool(
      "list_directory_with_sizes",
      "List a folder with the size of each file, and totals.",
      { path, sortBy: z.enum(["name", "size"]).default("name") },
      (run) => run.listWithSizes,
    ),
    tool(
      "directory_tree",
      "Everything below a folder, as JSON: name, type and, for folders, children.",
      { path, excludePatterns },
      (run) => run.tree,
    ),
    tool(
      "move_file",
      "Move or rename a file or folder. The destination must not exist.",
      { source: path, destination: path },
      (run) => run.move,
      { changes: "always", destructive: true },
    ),
    tool(
      "search_files",
      "Find files and folders by a glob relative to path: *.ts looks in that folder, **/*.ts at any depth.",
      { path, pattern: z.string(), excludePatterns },
      (run) => run.search,
    ),
    tool("get_file_info", "The size, times, kind and permissions of a file or folder.", { path }, (run) => run.info),
    tool("list_allowed_directories", "The folders you may use. Call this first.", {}, (run) => run.listRoots),
  ];
}
