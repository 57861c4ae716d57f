// PDFium, compiled to WebAssembly: loading it, and the life of a document and its pages.
import { Buffer } from "node:buffer";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { damaged, encrypted } from "../failures.ts";

const ERROR_PASSWORD = 4;
const ERROR_SECURITY = 5;

export interface PdfiumSource {
  pdfiumCode(): Promise<Uint8Array>;
}

/** The module's own exports. The package's wrappers cost more than a call does, and we make one for each character. */
export type Pdfium = Omit<WrappedPdfiumModule, "pdfium"> & {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(pointer: number): void;
};

let instance: Pdfium | undefined;

export async function loadPdfium(source: PdfiumSource): Promise<Pdfium> {
  if (instance) return instance;
  const ignore = (): void => {};
  // By default it prints to stdout, which carries the protocol.
  const options = { wasmBinary: await source.pdfiumCode(), print: ignore, printErr: ignore };
  const module = await init(options as unknown as Parameters<typeof init>[0]);
  module.PDFiumExt_Init();
  instance = module.pdfium.wasmExports as unknown as Pdfium;
  return instance;
}

/** Opens a PDF for the length of `use`. After a trap the instance's memory cannot be trusted, so it is dropped. */
export function withPdf<T>(api: Pdfium, bytes: Uint8Array, use: (pdf: Pdf) => T): T {
  try {
    const pdf = new Pdf(api, bytes);
    try {
      return use(pdf);
    } finally {
      pdf.close();
    }
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    instance = undefined;
    throw damaged("its pages cannot be parsed", error);
  }
}

export class Pdf {
  readonly handle: number;
  readonly form: number;
  readonly pageCount: number;
  readonly #data: number;
  readonly #formInfo: number;

  constructor(readonly api: Pdfium, bytes: Uint8Array) {
    this.#data = api.malloc(bytes.length);
    this.heap(this.#data, bytes.length).set(bytes);
    // The last argument is a pointer to the password, and "" becomes the null pointer.
    this.handle = api.FPDF_LoadMemDocument(this.#data, bytes.length, "");
    if (!this.handle) {
      const code = api.FPDF_GetLastError();
      api.free(this.#data);
      throw code === ERROR_PASSWORD || code === ERROR_SECURITY ? encrypted() : damaged("it is not a whole PDF");
    }
    this.pageCount = api.FPDF_GetPageCount(this.handle);
    this.#formInfo = api.PDFiumExt_OpenFormFillInfo();
    this.form = api.PDFiumExt_InitFormFillEnvironment(this.handle, this.#formInfo);
  }

  /** A view of the module's memory. Any call into the module may make it invalid. */
  heap(pointer: number, length: number): Uint8Array {
    return new Uint8Array(this.api.memory.buffer, pointer, length);
  }

  /** Lends `size` bytes of the module's memory. */
  withMemory<T>(size: number, use: (pointer: number) => T): T {
    const pointer = this.api.malloc(size);
    try {
      return use(pointer);
    } finally {
      this.api.free(pointer);
    }
  }

  /** Calls one of PDFium's functions that give UTF-16: first for the size, then for the text. */
  string(get: (buffer: number, size: number) => number): string {
    const size = get(0, 0);
    if (size <= 2) return "";
    return this.withMemory(size, (pointer) => {
      get(pointer, size);
      return Buffer.from(this.heap(pointer, size - 2)).toString("utf16le");
    });
  }

  /** Opens a page, counted from 1. Undefined if it is damaged. */
  withPage<T>(number: number, use: (page: number) => T): T | undefined {
    const page = this.api.FPDF_LoadPage(this.handle, number - 1);
    if (!page) return undefined;
    try {
      return use(page);
    } finally {
      this.api.FPDF_ClosePage(page);
    }
  }

  close(): void {
    this.api.PDFiumExt_ExitFormFillEnvironment(this.form);
    this.api.PDFiumExt_CloseFormFillInfo(this.#formInfo);
    this.api.FPDF_CloseDocument(this.handle);
    this.api.free(this.#data);
  }
}
