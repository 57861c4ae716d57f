import { Buffer } from "node:buffer";
import { clipChars } from "../../../text/clip.ts";
import { oneLine, type Selection, type TextWriter } from "../document_text.ts";
import { damaged } from "../failures.ts";
import { pageList, selectedPages } from "../selection.ts";
import { pageText } from "./pdf_layout.ts";
import { loadPdfium, type Pdf, type PdfiumSource, withPdf } from "./pdfium.ts";

const ANNOTATION = { link: 2, popup: 16, widget: 20 };
const FIELD = { checkBox: 2, radioButton: 3 };
const LONGEST_PAGE_LIST = 100;

interface Bookmark {
  page: number;
  level: number;
  title: string;
}

export async function pdfReader(
  source: PdfiumSource,
): Promise<(bytes: Uint8Array, out: TextWriter, selection: Selection) => void> {
  const api = await loadPdfium(source);
  return (bytes, out, { pages }) => withPdf(api, bytes, (pdf) => readPages(pdf, out, pages));
}

function readPages(pdf: Pdf, out: TextWriter, pages: string | undefined): void {
  const bookmarks = Map.groupBy(bookmarksBelow(pdf, 0, 2, new Set()), ({ page }) => page);
  const empty: number[] = [];
  const broken: number[] = [];
  for (const number of selectedPages(pages, pdf.pageCount)) {
    const { line } = out.section("page", `page ${number}`, `of ${pdf.pageCount}`);
    for (const { level, title } of bookmarks.get(number) ?? []) out.listInOutline(level, title, line);
    const found = pdf.withPage(number, (page) => ({ text: pageText(pdf, page), notes: annotationsOf(pdf, page) }));
    if (!found) broken.push(number);
    else if (!found.text) empty.push(number);
    for (const text of found ? [found.text, ...found.notes] : []) out.paragraph(text);
  }
  if (broken.length === pdf.pageCount) throw damaged("none of its pages can be opened");
  out.hasPagesWithoutText = empty.length + broken.length > 0;
  const listed = (numbers: number[]): string => clipChars(pageList(numbers), LONGEST_PAGE_LIST);
  if (empty.length > 0) out.notes.push(`Pages with no text: ${listed(empty)}. mode="image" shows pages as pictures.`);
  if (broken.length > 0) out.notes.push(`Damaged pages, left out: ${listed(broken)}.`);
  const attached = pdf.api.FPDFDoc_GetAttachmentCount(pdf.handle);
  if (attached > 0) out.notes.push(`Attached files, not read: ${attached}.`);
}

/** `seen` ends a list of bookmarks that leads back to itself. */
function bookmarksBelow(pdf: Pdf, parent: number, level: number, seen: Set<number>): Bookmark[] {
  const { api, handle } = pdf;
  const found: Bookmark[][] = [];
  let mark = api.FPDFBookmark_GetFirstChild(handle, parent);
  for (; mark && !seen.has(mark); mark = api.FPDFBookmark_GetNextSibling(handle, mark)) {
    seen.add(mark);
    const page = api.FPDFDest_GetDestPageIndex(handle, api.FPDFBookmark_GetDest(handle, mark)) + 1;
    const title = pdf.string((buffer, size) => api.FPDFBookmark_GetTitle(mark, buffer, size));
    found.push([{ page, level, title }], bookmarksBelow(pdf, mark, level + 1, seen));
  }
  return found.flat();
}

/** Form values and comments, which are no part of a page's text. */
function annotationsOf(pdf: Pdf, page: number): string[] {
  const { api } = pdf;
  const lines = Array.from({ length: api.FPDFPage_GetAnnotCount(page) }, (_, index) => {
    const annotation = api.FPDFPage_GetAnnot(page, index);
    const subtype = api.FPDFAnnot_GetSubtype(annotation);
    const isShown = subtype !== ANNOTATION.link && subtype !== ANNOTATION.popup;
    const line = isShown && (subtype === ANNOTATION.widget ? fieldLine : commentLine)(pdf, annotation);
    api.FPDFPage_CloseAnnot(annotation);
    return line || "";
  });
  // Each radio button of a group gives the same line.
  return [...new Set(lines)];
}

function fieldLine(pdf: Pdf, annotation: number): string {
  const { api, form } = pdf;
  const name = pdf.string((buffer, size) => api.FPDFAnnot_GetFormFieldName(form, annotation, buffer, size));
  const value = pdf.string((buffer, size) => api.FPDFAnnot_GetFormFieldValue(form, annotation, buffer, size));
  const isButton = Object.values(FIELD).includes(api.FPDFAnnot_GetFormFieldType(form, annotation));
  return value && `[field ${name}] ${isButton && value === "Off" ? "not ticked" : value}`;
}

function commentLine(pdf: Pdf, annotation: number): string {
  const [text, author] = ["Contents", "T"].map((key) =>
    pdf.withMemory(key.length + 1, (pointer) => {
      pdf.heap(pointer, key.length + 1).set(Buffer.from(`${key}\0`));
      // The package's types describe its wrappers, which take a string where the export takes a pointer.
      const keyPointer = pointer as unknown as string;
      return pdf.string((buffer, size) => pdf.api.FPDFAnnot_GetStringValue(annotation, keyPointer, buffer, size));
    })
  );
  return text && `[comment${author && ` by ${oneLine(author)}`}] ${text}`;
}
