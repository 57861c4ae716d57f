import PostalMime, { type Address } from "postal-mime";
import type { TextWriter } from "../document_text.ts";
import { mailbox, writeMail } from "./mail.ts";

export async function readEml(bytes: Uint8Array, out: TextWriter): Promise<void> {
  const { from, to, cc, bcc, date, subject, attachments, text, html } = await PostalMime.parse(bytes);
  const list = (addresses: Address[] = []): string =>
    addresses.flatMap((it) => it.group ?? [it]).map(({ name, address }) => mailbox(name, address)).join(", ");
  writeMail({
    headers: { From: list(from && [from]), To: list(to), Cc: list(cc), Bcc: list(bcc), Date: date, Subject: subject },
    attachments: attachments.map(({ filename, mimeType }) => filename ?? `(${mimeType})`),
    text,
    html,
  }, out);
}
