// Draws pages of a PDF, for scans, figures and anything else that its text does not show.
import { LIMITS } from "../../base/limits.ts";
import { defineTask } from "../../threads/task.ts";
import { encodeToFit, type Picture } from "../images/fit.ts";
import { damaged } from "./failures.ts";
import { loadPdfium, type Pdf, type PdfiumSource, withPdf } from "./reading/pdfium.ts";
import { selectedPages } from "./selection.ts";

/** Draw annotations, and give the bytes in RGBA order. */
const RENDER_FLAGS = 0x01 | 0x10;
const WHITE = 0xffffffff;

interface Input {
  bytes: Uint8Array;
  pages?: string;
  /** The most pages to draw. */
  most: number;
}

interface Output {
  pictures: Picture[];
  /** Every page that was asked for. The pictures are of the first ones. */
  pages: number[];
  pageCount: number;
}

export const drawPages = defineTask({
  name: "page_pictures",
  hint: "Ask for fewer pages.",
  size: ({ bytes, most }: Input) => bytes.length + most * LIMITS.imageSide.value ** 2,
  place: () => "worker",
  keepsState: true,
  load: (_, source: PdfiumSource) => loadPdfium(source),
  async run({ bytes, pages, most }, { loaded: api }): Promise<Output> {
    const { drawn, ...facts } = withPdf(api, bytes, (pdf) => {
      const wanted = selectedPages(pages, pdf.pageCount);
      const drawn = wanted.slice(0, most).map((number) => {
        const pixels = pdf.withPage(number, (page) => draw(pdf, page));
        if (!pixels) throw damaged(`page ${number} cannot be opened`);
        return pixels;
      });
      return { drawn, pages: wanted, pageCount: pdf.pageCount };
    });
    const pictures: Picture[] = [];
    for (const pixels of drawn) pictures.push(await encodeToFit(await createImageBitmap(pixels), ["image/jpeg"]));
    return { pictures, ...facts };
  },
});

function draw(pdf: Pdf, page: number): ImageData {
  const { api } = pdf;
  const points = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
  const [width, height] = points.map((side) =>
    Math.max(1, Math.round(side * LIMITS.imageSide.value / Math.max(...points)))
  );
  const bitmap = api.FPDFBitmap_Create(width, height, 0);
  try {
    api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, RENDER_FLAGS);
    api.FORM_OnAfterLoadPage(page, pdf.form);
    api.FPDF_FFLDraw(pdf.form, bitmap, page, 0, 0, width, height, 0, RENDER_FLAGS);
    api.FORM_OnBeforeClosePage(page, pdf.form);
    const pixels = new Uint8ClampedArray(pdf.heap(api.FPDFBitmap_GetBuffer(bitmap), 4 * width * height));
    return new ImageData(pixels, width, height);
  } finally {
    api.FPDFBitmap_Destroy(bitmap);
  }
}
