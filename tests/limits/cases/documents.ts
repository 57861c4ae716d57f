import { docx, office, pdf, png, xlsx } from "../../../scripts/sample_documents.ts";
import { TextCache } from "../../../src/files/documents/text_cache.ts";
import { LIMITS } from "../../../src/base/limits.ts";
import { sparse, times } from "./inputs.ts";

const isScaled = ({ blocks }, { at }) => blocks[0].data !== Deno.readFileSync(at("a.png")).toBase64();

function reading(path, make, options = {}) {
  return {
    ...options,
    prepare(scene, size) {
      scene.write({ [path]: make(size) });
      return { call: ["read_file", { path }] };
    },
  };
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
    { slow: true },
  ),
  documentElements: reading("a.docx", (count) => docx(`<w:p>${"<w:r/>".repeat(count - 1)}</w:p>`), { slow: true }),
  documentText: reading("a.xlsx", (length) => {
    const rows = '<row><c t="s"><v>0</v></c></row>'.repeat(length / 10_000);
    return xlsx(`<sheetData>${rows}</sheetData>`, { sharedStrings: `<s><si><t>${"x".repeat(9992)}</t></si></s>` });
  }, { slow: true, margin: 100_000 }),
  documentCache: {
    margin: 4096,
    run(_scene, size) {
      const cache = new TextCache(LIMITS.documentCache.value);
      for (const key of ["a", "b"]) cache.set(key, { text: "x".repeat(size / 4), places: [], outline: [] });
      return { isHeld: cache.get("a") === undefined, pid: Deno.pid };
    },
  },
  imagePixels: reading("a.png", (pixels) => png(10_000, Math.ceil(pixels / 10_000))),
  imageSide: reading("a.png", (side) => png(side, 8), { shows: isScaled }),
  imageSent: reading("a.png", (size) => png(8, 8, size - png(8, 8).length), { shows: isScaled }),
};
