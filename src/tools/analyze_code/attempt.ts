import { ToolError } from "../../base/errors.ts";

/** What a parse gives, or undefined if its file is too large or too slow. One such file must not fail a folder. */
export async function attempt<T>(parse: Promise<T>): Promise<T | undefined> {
  try {
    return await parse;
  } catch (error) {
    if (error instanceof ToolError && (error.code === "TOO_LARGE" || error.code === "TIMEOUT")) return undefined;
    throw error;
  }
}
