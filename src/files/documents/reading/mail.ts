import { oneLine, type TextWriter } from "../document_text.ts";
import { writeHtml } from "./html.ts";

export interface Mail {
  headers: Record<string, string | undefined>;
  attachments: string[];
  text?: string;
  html?: string;
}

export function mailbox(name: string | undefined, address: string | undefined): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address || "";
}

export function writeMail({ headers, attachments, text, html }: Mail, out: TextWriter): void {
  out.section("part", "headers");
  for (const [name, value] of Object.entries({ ...headers, Attachments: attachments.join(", ") })) {
    if (value) out.write(`${name}: ${oneLine(value)}`);
  }
  out.section("part", "body");
  if (text?.trim()) out.paragraph(text);
  else if (html) writeHtml(html, out);
}
