// Documents as text. formats.ts tells a document by its name, and is all that a plain read loads. `readDocument`
// (read_document.ts) runs a reader from reading/ as a compute task: bytes in, a `DocumentText` out.
// Office, OpenDocument and EPUB files are zips of XML: zip.ts unpacks and checks members, office_package.ts finds the
// parts through their relationships, and xml.ts walks them.
// editing/ splices the XML or JSON of a file that exists, creating/ makes a new one, and writing/ has what they share.
export type { DocumentText, Selection } from "./document_text.ts";
export type { DocumentFormat } from "./formats.ts";
