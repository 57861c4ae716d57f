// Makes an image upright, and small enough for a model.
import { LIMITS } from "../../base/limits.ts";
import { defineTask } from "../../threads/task.ts";

const JPEG_QUALITY = 0.8;

export interface Picture {
  bytes: Uint8Array;
  mimeType: string;
  width: number;
  height: number;
}

interface Input {
  bytes: Uint8Array;
  mimeType: string;
  pixels: number;
  mayBeTransparent: boolean;
}

/** Gives the picture to send and the upright size of the original, or undefined if it cannot be decoded. */
export const fitImage = defineTask({
  name: "fit_image",
  hint: "Ask the user for a smaller copy.",
  size: ({ pixels }: Input) => pixels,
  place: () => "worker",
  keepsState: true,
  async run(
    { bytes, mimeType, mayBeTransparent },
  ): Promise<{ sent: Picture; width: number; height: number } | undefined> {
    const blob = new Blob([bytes as Uint8Array<ArrayBuffer>], { type: mimeType });
    const upright = await createImageBitmap(blob).catch(() => undefined);
    if (!upright) return undefined;
    const { width, height } = upright;
    // PNG keeps text sharp. JPEG is far smaller for a photo, but has no transparency.
    const types = mayBeTransparent
      ? ["image/png"]
      : mimeType === "image/jpeg"
      ? [mimeType]
      : ["image/png", "image/jpeg"];
    return { sent: await encodeToFit(upright, types), width, height };
  },
});

/** Takes the first of `types` that fits the limits, and scales the picture down until one does. Closes `source`. */
export async function encodeToFit(source: ImageBitmap, types: string[]): Promise<Picture> {
  let bitmap = source;
  for (let scale = LIMITS.imageSide.value / Math.max(source.width, source.height);;) {
    if (scale < 1) bitmap = await scaled(bitmap, scale);
    const { width, height } = bitmap;
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext("bitmaprenderer") as ImageBitmapRenderingContext;
    context.transferFromImageBitmap(await createImageBitmap(bitmap));
    let size = 0;
    for (const type of types) {
      const bytes = await (await canvas.convertToBlob({ type, quality: JPEG_QUALITY })).bytes();
      size = bytes.length;
      if (size > LIMITS.imageSent.value) continue;
      bitmap.close();
      return { bytes, mimeType: type, width, height };
    }
    scale = 0.95 * Math.sqrt(LIMITS.imageSent.value / size);
  }
}

async function scaled(bitmap: ImageBitmap, scale: number): Promise<ImageBitmap> {
  const [resizeWidth, resizeHeight] = [bitmap.width, bitmap.height].map((side) =>
    Math.max(1, Math.round(side * scale))
  );
  const smaller = await createImageBitmap(bitmap, { resizeWidth, resizeHeight, resizeQuality: "low" });
  bitmap.close();
  return smaller;
}
