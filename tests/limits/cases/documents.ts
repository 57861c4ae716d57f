import assert from "node:assert/strict";
import { docx, office, pdf, png, xlsx } from "../../../scripts/sample_documents.ts";
import { TextCache } from "../../../src/files/documents/text_cache.ts";
import { LIMITS } from "../../../src/base/limits.ts";
import { sparse, times } from "./inputs.ts";

/** A cell of a table, as Word writes it. */
const CELL = '<w:tc><w:tcPr><w:tcW w:w="2337" w:type="dxa"/></w:tcPr>' +
  '<w:p w14:paraId="1A2B3C4D" w:rsidR="00A1B2C3"><w:r><w:t>Groceries</w:t></w:r></w:p></w:tc>';
const ROW = `<w:tr>${CELL.repeat(4)}</w:tr>`;
const ROW_ELEMENTS = ROW.match(/<w:/g).length;
/** The bytes of a member's two headers. */
const ZIP_HEADERS = 76;

const isScaled = ({ blocks }, { at }) => blocks[0].data !== Deno.readFileSync(at("a.png")).toBase64();

/** A document is compressed, so its input is what it unpacks to: `bytesEach` for each unit of the size. */
function reading(path, make, { bytesEach, ...options } = {}) {
  return {
    ...options,
    prepare(scene, size) {
      scene.write({ [path]: make(size) });
      return { bytes: bytesEach && bytesEach * size, call: ["read_file", { path }] };
    },
  };
}

function sheetWithText(length, letter = "x") {
  const rows = '<row><c t="s"><v>0</v></c></row>'.repeat(length / 10_000);
  return xlsx(`<sheetData>${rows}</sheetData>`, { sharedStrings: `<s><si><t>${letter.repeat(9992)}</t></si></s>` });
}

export const DOCUMENT_CASES = {
  documentFile: {
    failsInside: "ENCODING",
    prepare(scene, size) {
      sparse(scene, "a.pdf", size, pdf([["text"]]).subarray(0, 40));
      return { call: ["read_file", { path: "a.pdf" }] };
    },
  },
  documentInflated: reading("a.docx", (size) => docx(" ".repeat(size)), { slow: true, margin: 4096 }),
  documentParts: reading(
    "a.docx",
    (count) => office("<d/>", {}, Object.fromEntries(times(count - 3, (index) => [`part${index}`, ""]))),
    { slow: true, bytesEach: ZIP_HEADERS },
  ),
  documentElements: reading("a.docx", (count) => docx(`<w:tbl>${ROW.repeat(count / ROW_ELEMENTS)}</w:tbl>`), {
    slow: true,
    margin: ROW_ELEMENTS,
    bytesEach: ROW.length / ROW_ELEMENTS,
  }),
  documentText: reading("a.xlsx", sheetWithText, { slow: true, margin: 100_000, bytesEach: 1 }),
  documentCache: {
    margin: 4096,
    // No answer shows that a text was dropped. So a server gives the memory, and a cache in this process the rest.
    async run(scene, size) {
      await scene.start();
      for (const letter of "abcdefgh") {
        scene.write({ "a.xlsx": sheetWithText(size / 16, letter) });
        assert.match((await scene.ok("read_file", { path: "a.xlsx" })).text, new RegExp(`${letter}{100}`));
      }
      const cache = new TextCache(LIMITS.documentCache.value);
      for (const key of ["a", "b"]) cache.set(key, { text: "x".repeat(size / 4), places: [], outline: [] });
      return { isHeld: cache.get("a") === undefined, pid: scene.server.transport.pid };
    },
  },
  imagePixels: reading("a.png", (pixels) => png(10_000, Math.ceil(pixels / 10_000)), { bytesEach: 1 }),
  imageSide: reading("a.png", (side) => png(side, 8), { shows: isScaled }),
  imageSent: reading("a.png", (size) => png(8, 8, size - png(8, 8).length), { shows: isScaled }),
};
