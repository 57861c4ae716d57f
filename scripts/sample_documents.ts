// Makes small, valid documents and images for the tests and the benchmark.
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import { zipSync } from "fflate";

/** Each page is a list of lines. A tab in a line moves on to the next column. */
export function pdf(pages: string[][]): Buffer {
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + 2 * index} 0 R`).join(" ")}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ...pages.flatMap((lines, index) => {
      const drawn = lines.flatMap((line, row) =>
        line.split("\t").map((text, column) => `BT /F 10 Tf ${50 + 150 * column} ${750 - 14 * row} Td (${text}) Tj ET`)
      ).join("\n");
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${
          5 + 2 * index
        } 0 R>>`,
        `<</Length ${drawn.length}>>\nstream\n${drawn}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${body}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF\n`,
  );
}

export function zip(members: Record<string, string>): Buffer {
  const entries = Object.entries(members).map(([name, text]) => [name, Buffer.from(text)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}

/** An Office package. Each of `parts` is related to the main one, with its key as both type and id. */
export function office(main: string, parts: Record<string, string> = {}, others: Record<string, string> = {}): Buffer {
  const related = (types: string[]): string =>
    `<Relationships>${
      types.map((it) => `<Relationship Id="${it}" Type="x/${it}" Target="${it}.xml"/>`).join("")
    }</Relationships>`;
  return zip({
    "_rels/.rels": related(["officeDocument"]),
    "officeDocument.xml": main,
    "_rels/officeDocument.xml.rels": related(Object.keys(parts)),
    ...Object.fromEntries(Object.entries(parts).map(([type, xml]) => [`${type}.xml`, xml])),
    ...others,
  });
}

export function paragraph(text: string, properties = ""): string {
  return `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
}

export function docx(body: string, parts: Record<string, string> = {}): Buffer {
  return office(`<w:document><w:body>${body}</w:body></w:document>`, parts);
}

/** A workbook with one sheet, called Data. */
export function xlsx(sheet: string, parts: Record<string, string> = {}): Buffer {
  const workbook = '<workbook><sheets><sheet name="Data" r:id="worksheet"/></sheets></workbook>';
  return office(workbook, { worksheet: `<worksheet>${sheet}</worksheet>`, ...parts });
}

/** A black image of one bit a pixel. `padding` is bytes of comment. */
export function png(width: number, height: number, padding = 0): Buffer {
  const number = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type: string, data: Uint8Array): Buffer => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([number(width), number(height), Buffer.from([1, 0, 0, 0, 0])])),
    chunk("tEXt", Buffer.from(`Comment\0${" ".repeat(padding)}`)),
    chunk("IDAT", deflateSync(Buffer.alloc((1 + Math.ceil(width / 8)) * height))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
