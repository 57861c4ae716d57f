// Chooses the reader for a document, and runs it in a compute Worker.
import { messageOf, ToolError } from "../../base/errors.ts";
import { defineTask } from "../../threads/task.ts";
import { type DocumentText, type Selection, TextWriter } from "./document_text.ts";
import { damaged } from "./failures.ts";
import { containerOf, type DocumentFormat } from "./formats.ts";
import type { PdfiumSource } from "./reading/pdfium.ts";

type Reader = (bytes: Uint8Array, out: TextWriter, selection: Selection) => void | Promise<void>;

const READERS: Record<DocumentFormat, (source: PdfiumSource) => Promise<Reader>> = {
  pdf: async (source) => await (await import("./reading/pdf.ts")).pdfReader(source),
  docx: async () => (await import("./reading/docx.ts")).readDocx,
  xlsx: async () => (await import("./reading/xlsx.ts")).readXlsx,
  pptx: async () => (await import("./reading/pptx.ts")).readPptx,
  odt: async () => (await import("./reading/open_document.ts")).readOdt,
  odp: async () => (await import("./reading/open_document.ts")).readOdp,
  ods: async () => (await import("./reading/ods.ts")).readOds,
  epub: async () => (await import("./reading/epub.ts")).readEpub,
  doc: async () => (await import("./reading/doc.ts")).readDoc,
  xls: async () => (await import("./reading/xls.ts")).readXls,
  msg: async () => (await import("./reading/msg.ts")).readMsg,
  eml: async () => (await import("./reading/eml.ts")).readEml,
  rtf: async () => (await import("./reading/rtf.ts")).readRtf,
  ipynb: async () => (await import("./reading/notebook.ts")).readNotebook,
};

interface Input {
  format: DocumentFormat;
  bytes: Uint8Array;
  selection: Selection;
}

export const extractText = defineTask({
  name: "document_text",
  hint: "Read a part of the document, with pages, sheet or range.",
  size: ({ bytes }: Input) => bytes.length,
  // The parsers are large, and a Worker gives their memory back when it is idle.
  place: () => "worker",
  keepsState: true,
  load: ({ format }, source: PdfiumSource) => READERS[format](source),
  async run({ format, bytes, selection }, { loaded: read, shouldStop }): Promise<DocumentText> {
    const out = new TextWriter(shouldStop);
    try {
      if (format === "rtf" && containerOf(bytes) !== "rtf") throw damaged("it does not begin as RTF does");
      await read(bytes, out, selection);
    } catch (error) {
      // The libraries report a malformed file with errors of every kind.
      throw error instanceof ToolError ? error : damaged(`it cannot be parsed (${messageOf(error).slice(0, 120)})`);
    }
    return out.finish(format);
  },
});
