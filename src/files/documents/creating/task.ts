import { defineTask } from "../../../threads/task.ts";

interface Source {
  format: "docx" | "xlsx";
  /** Markdown or CSV. */
  text: string;
}

export const createDocument = defineTask({
  name: "create_document",
  hint: "Make a shorter document.",
  size: ({ text }: Source) => text.length,
  load: async ({ format }) =>
    format === "docx" ? (await import("./word.ts")).wordFromMarkdown : (await import("./workbook.ts")).workbookFromCsv,
  run: ({ text }, { loaded: make }): Uint8Array => make(text.replace(/^\ufeff/, "")),
});
