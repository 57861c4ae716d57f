// Pictures for a model. header.ts reads an image's size without decoding it, and fit.ts turns and scales the ones that
// need it, in a compute Worker.
export type { Picture } from "./fit.ts";
