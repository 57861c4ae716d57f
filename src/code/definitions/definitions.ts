import { ToolError } from "../../base/errors.ts";
import { clipChars } from "../../text/clip.ts";
import { nearest } from "../../text/nearest.ts";
import { compute } from "../../threads/compute.ts";
import { defineTask } from "../../threads/task.ts";
import { languageOf } from "../languages.ts";
import { checkParsedSize, type Code, examineTree, type ParseContext, treeTask } from "../parse.ts";
import type { Definition } from "./definition.ts";
import { sqlDefinitions } from "./sql_definitions.ts";
import { definitionsIn } from "./tree_definitions.ts";

export type { Definition };

const NAMED_CHOICES = 10;

export const findDefinitions = treeTask("definitions", definitionsIn);

export const findSqlDefinitions = defineTask({
  name: "sql_definitions",
  hint: "Search its text, and read it by lines.",
  size: ({ text }: Code) => text.length,
  run: ({ text }) => sqlDefinitions(text),
});

/** In order; `partial` if some of the text did not parse. Undefined if it is not code. Throws as `examineTree` does. */
export async function definitionsOf(
  context: ParseContext,
  name: string,
  text: string,
  withTests = false,
): Promise<{ definitions: Definition[]; partial: boolean } | undefined> {
  if (languageOf(name) !== "sql") return await examineTree(context, findDefinitions, { name, text, withTests });
  checkParsedSize(name, text.length);
  return { definitions: await compute(context.job, findSqlDefinitions, { name, text }), partial: false };
}

/** The one definition with this qualified name, or else with a name that ends so. `Class::method` is understood too. */
export function findSymbol(definitions: readonly Definition[], symbol: string): Definition {
  const matches = findOverloads(definitions, symbol);
  if (matches.length > 1) throw ambiguous(matches, symbol);
  return matches[0];
}

/** As `findSymbol`, but several definitions may share the one qualified name. */
export function findOverloads(definitions: readonly Definition[], symbol: string): Definition[] {
  const wanted = dotted(symbol);
  const exact = definitions.filter(({ qualified }) => dotted(qualified) === wanted);
  const all = exact.length > 0
    ? exact
    : definitions.filter(({ qualified }) => dotted(qualified).endsWith(`.${wanted}`));
  // A type's bare name means the type, not its constructors or impl blocks.
  const types = all.filter(({ kind, qualified, name }) => kind !== "impl" && !qualified.endsWith(`${name}.${name}`));
  const matches = types.length > 0 ? types : all;
  if (new Set(matches.map(({ qualified }) => qualified)).size === 1) return matches;
  throw matches.length === 0 ? notFound(definitions, symbol) : ambiguous(matches, symbol);
}

function dotted(symbol: string): string {
  return symbol.trim().replace(/::|\\|(?<=\w)#/g, ".").replace(/(?<=\w)\(\)$/, "");
}

function notFound(definitions: readonly Definition[], symbol: string): ToolError {
  const names = nearest(dotted(symbol).split(".").at(-1)!, new Set(definitions.map(({ name }) => name)), 3);
  const near = names.flatMap((name) => definitions.filter((it) => it.name === name).map((it) => short(it.qualified)));
  const guess = near.length > 0 ? `Did you mean ${[...new Set(near)].slice(0, NAMED_CHOICES).join(", ")}? ` : "";
  const hint = `${guess}read_file with mode="outline" lists what the file defines.`;
  return new ToolError("NOT_FOUND", `No definition is called ${short(symbol)}.`, hint);
}

function ambiguous(matches: Definition[], symbol: string): ToolError {
  const listed = matches.slice(0, NAMED_CHOICES);
  const choices = listed.map((it) => `${short(it.qualified)} (lines ${it.startLine}-${it.endLine})`);
  return new ToolError(
    "AMBIGUOUS",
    `${matches.length} definitions are called ${short(symbol)}: ${choices.join(", ")}.`,
    "Give a fuller name, or start_line and end_line in place of symbol.",
    { lines: listed.map(({ line }) => line) },
  );
}

function short(name: string): string {
  return clipChars(name, 120);
}
