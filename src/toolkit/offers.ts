// Finishes an error's hint with the ways past it that the called tool has.
import { ToolError } from "../base/errors.ts";
import { type FlatSchema, inputSchema } from "./schema.ts";
import type { ToolInput } from "./tool.ts";

/** The error, with those of its `offers` in the hint whose parameters the tool takes. */
export function withOffers(error: unknown, tool: ToolInput): unknown {
  if (!(error instanceof ToolError) || !error.details.offers) return error;
  const { offers, ...details } = error.details;
  const usable = Object.entries(offers).filter(([name]) => takes(inputSchema(tool), name));
  const hint = [error.hint, ...usable.map(([, sentence]) => sentence)].join(" ");
  return new ToolError(error.code, error.message, hint, details, { cause: error });
}

/** Also true for a parameter of a batch's items. */
function takes({ properties = {}, items }: FlatSchema, name: string): boolean {
  return name in properties || [...Object.values(properties), ...items ? [items] : []].some((it) => takes(it, name));
}
