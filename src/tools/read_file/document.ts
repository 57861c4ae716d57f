// Opens a document's text as a file, so that it is paged like any other.
import { Buffer } from "node:buffer";
import type { Definition } from "../../code/definitions/definitions.ts";
import type { DocumentText } from "../../files/documents/mod.ts";
import { readDocument, wholeFile } from "../../files/documents/read_document.ts";
import { OpenFile, type Text } from "../../files/open_file.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { ReadRequest } from "./request.ts";

export interface DocumentView {
  file: OpenFile;
  text: Text;
  format: string;
  definitions: Definition[];
  notes: string[];
}

export async function documentView(
  source: OpenFile,
  request: ReadRequest,
  context: ToolContext,
): Promise<DocumentView> {
  const name = request.member || source.path.shown;
  const document = await readDocument({ name, bytes: wholeFile(name, source), selection: request.selection }, context);
  const file = OpenFile.inMemory(source.path, Buffer.from(document.text), context);
  const text = await file.content("utf-8") as Text;
  const definitions = definitionsOf(document, await text.lines.total());
  return { file, text, format: document.format, definitions, notes: document.notes };
}

/** An entry runs to the next one that is not below it. */
function definitionsOf({ outline }: DocumentText, lastLine: number): Definition[] {
  const open: { level: number; definition: Definition }[] = [];
  return outline.map(({ kind, name: title, level, line }) => {
    while ((open.at(-1)?.level ?? 0) >= level) {
      const { definition } = open.pop()!;
      definition.endLine = Math.max(definition.startLine, line - 1);
    }
    const name = title.startsWith(`${kind} `) ? title.slice(kind.length + 1) : title;
    const definition = {
      kind,
      name,
      qualified: name,
      depth: open.length,
      line,
      col: 1,
      startLine: line,
      endLine: lastLine,
    };
    open.push({ level, definition });
    return definition;
  });
}
