import library from "@kenjiuno/msgreader";
import { decompressRTF } from "@kenjiuno/decompressrtf";
import type { TextWriter } from "../document_text.ts";
import { damaged } from "../failures.ts";
import { mailbox, writeMail } from "./mail.ts";
import { readRtf } from "./rtf.ts";

type Fields = ReturnType<InstanceType<typeof library.default>["getFileData"]>;

const UTF8_CODE_PAGE = 65001;

export function readMsg(bytes: Uint8Array, out: TextWriter): void {
  // Older messages hold their text in a code page, which only a first reading tells.
  const first = parse(bytes);
  const codePage = first.messageCodepage ?? first.internetCodepage;
  const mail = codePage && codePage < 1300 ? parse(bytes, `cp${codePage}`) : first;
  const list = (type: string): string =>
    (mail.recipients ?? []).filter(({ recipType = "to" }) => recipType === type)
      .map(({ name, smtpAddress, email }) => mailbox(name, smtpAddress ?? email)).join(", ");
  const htmlEncoding = mail.internetCodepage === UTF8_CODE_PAGE ? "utf-8" : "windows-1252";
  const html = mail.bodyHtml ?? (mail.html && new TextDecoder(htmlEncoding).decode(mail.html));
  const headers = {
    From: mailbox(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail),
    To: list("to"),
    Cc: list("cc"),
    Bcc: list("bcc"),
    Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
    Subject: mail.subject,
  };
  const attachments = (mail.attachments ?? []).map((it) => it.fileName ?? it.fileNameShort ?? it.name ?? "(unnamed)");
  writeMail({ headers, attachments, text: mail.body, html }, out);
  if (!mail.body?.trim() && !html && mail.compressedRtf) {
    readRtf(Uint8Array.from(decompressRTF([...mail.compressedRtf])), out);
  }
}

function parse(bytes: Uint8Array, ansiEncoding?: string): Fields {
  const reader = new library.default(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  reader.parserConfig = { ansiEncoding };
  const fields = reader.getFileData();
  if (fields.error) throw damaged("it is not an Outlook message");
  return fields;
}
