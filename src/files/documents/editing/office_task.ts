import type { EditRequest } from "../../../text/edit/edit_request.ts";
import { defineTask } from "../../../threads/task.ts";
import { OfficePackage } from "../office_package.ts";
import { changedZip } from "../writing/zip_writer.ts";
import { unsafe } from "./refusal.ts";
import { editWord } from "./word.ts";
import { type CellEdit, editWorkbook } from "./workbook.ts";

export type OfficeEdit = { text: EditRequest } | { cells: CellEdit[] };

/** XML is seldom more than this many times the size of its zip. */
const INFLATION = 10;

export const editOffice = defineTask({
  name: "edit_office",
  hint: "Send fewer edits, or ask the user to make the change.",
  size: ({ bytes }: { bytes: Uint8Array; edit: OfficeEdit }) => bytes.length * INFLATION,
  place: () => "worker",
  run({ bytes, edit }): { bytes: Uint8Array; count: number; notes: string[] } {
    const zip = new OfficePackage(bytes);
    if (zip.relationships("").some(({ type }) => type === "origin")) {
      throw unsafe("it would break the file's signature");
    }
    const { parts, count, notes } = "text" in edit ? editWord(zip, edit.text) : editWorkbook(zip, edit.cells);
    return { bytes: parts.size > 0 ? changedZip(zip, parts) : bytes, count, notes };
  },
});
