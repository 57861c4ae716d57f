import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { writeText } from "../../operations/write_text.ts";
import { countLines } from "../../text/diff/diff.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import type { ServerInfoArguments } from "./input.ts";

export async function artifact(
  { sub_action, content, path }: ServerInfoArguments,
  context: ToolContext,
): Promise<ToolResult> {
  const { memory } = context;
  if (sub_action === "capture") {
    if (content === undefined) throw new ToolError("VALIDATION", "capture needs content.", "Send the text to hold.");
    memory.artifact = content;
  } else if (content) {
    throw new ToolError("VALIDATION", `${sub_action} takes no content.`, 'Hold it with sub_action: "capture" first.');
  }
  const text = memory.artifact;
  if (sub_action !== "write") return describe(text);
  if (!path) throw new ToolError("VALIDATION", "write needs path.", "Name the file to write.");
  return await context.change(async (plan) => {
    const file = await plan.resolve(path, "write");
    if (text === undefined) {
      throw new ToolError("VALIDATION", "No text is held.", 'Hold one with sub_action: "capture" first.');
    }
    return { fields: { bytes_written: await writeText(context, plan, file, text) } };
  });
}

function describe(text?: string): ToolResult {
  if (text === undefined) return { text: "No text is held.", data: { status: "empty" } };
  const bytes = Buffer.byteLength(text);
  const lines = countLines(text);
  return { text: `Holding ${bytes} bytes, ${lines} lines.`, data: { status: "ok", bytes, lines } };
}
