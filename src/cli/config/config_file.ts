// A client's configuration as text, so that changing a value keeps its comments, order and layout.
import { isDeepStrictEqual } from "node:util";
import { findNodeAtLocation, parse as parseJsonc, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { messageOf, StartError } from "../../base/errors.ts";
import type { Client } from "./clients.ts";

const BOM = "\ufeff";

/** A string or a list of them on one line, which JSON and TOML spell alike. */
export function inline(value: string | string[]): string {
  return Array.isArray(value) ? `[${value.map(inline).join(", ")}]` : JSON.stringify(value);
}

export class ConfigFile {
  /** The file as it was read. */
  readonly value: unknown;
  readonly #isToml: boolean;
  readonly #bom: string;
  #body: string;

  /** @param usual The format of a file whose name does not tell. */
  constructor(path: string, usual: Client["format"]) {
    this.#isToml = /\.toml$/i.test(path) || (usual === "toml" && !/\.jsonc?$/i.test(path));
    try {
      if (!Deno.statSync(path).isFile) throw new Error("It is not a regular file.");
      const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Deno.readFileSync(path));
      this.#bom = text.startsWith(BOM) ? BOM : "";
      this.#body = text.slice(this.#bom.length);
      this.value = this.#isToml ? parseToml(this.#body) : readJsonc(this.#body);
    } catch (error) {
      const reason = messageOf(error).split("\n")[0];
      throw new StartError(`--from: ${path} cannot be read as ${this.#isToml ? "TOML" : "JSON"}: ${reason}`);
    }
  }

  get text(): string {
    return this.#bom + this.#body;
  }

  setCommand(place: string[], command: string, args: string[]): void {
    const body = (this.#isToml ? setInToml : setInJsonc)(this.#body, place, command, args);
    if (body === undefined) {
      throw new StartError(`--from: "${place.at(-1)}" cannot be changed as it is written. Leave out --from.`);
    }
    this.#body = body;
  }
}

function readJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value = parseJsonc(text, errors, { allowTrailingComma: true });
  if (errors.length === 0) return value;
  const [{ error, offset }] = errors;
  throw new Error(`${printParseErrorCode(error)} on line ${text.slice(0, offset).split("\n").length}.`);
}

function setInJsonc(text: string, place: string[], command: string, args: string[]): string | undefined {
  const tree = parseTree(text)!;
  const [oldCommand, oldArgs] = ["command", "args"].map((key) => findNodeAtLocation(tree, [...place, key]));
  if (!oldCommand) return undefined;
  const edits = oldCommand.type === "array"
    ? [{ ...oldCommand, content: inline([command, ...args]) }]
    : oldArgs
    ? [{ ...oldCommand, content: inline(command) }, { ...oldArgs, content: inline(args) }]
    : [{ ...oldCommand, content: `${inline(command)}, "args": ${inline(args)}` }];
  return edits.sort((a, b) => b.offset - a.offset).reduce(
    (edited, { offset, length, content }) => edited.slice(0, offset) + content + edited.slice(offset + length),
    text,
  );
}

/** The parser gives no positions, so each place that looks right is tried, and the parser says which one was. */
function setInToml(text: string, place: string[], command: string, args: string[]): string | undefined {
  const holds = (key: string, value: unknown) => (candidate: string): boolean =>
    isDeepStrictEqual(valueAt(tryToml(candidate), [...place, key]), value);
  if (valueAt(tryToml(text), [...place, "args"]) !== undefined) {
    const half = replacements(text, "command", inline(command)).find(holds("command", command));
    return half && replacements(half, "args", inline(args)).find(holds("args", args));
  }
  return [text.includes("\r\n") ? "\r\n" : "\n", ", "]
    .flatMap((gap) => replacements(text, "command", `${inline(command)}${gap}args = ${inline(args)}`))
    .find(holds("args", args));
}

/** One text for each `key = value` in this one, with that value replaced. */
function replacements(text: string, key: string, content: string): string[] {
  return [...text.matchAll(new RegExp(`\\b${key}["']?[ \\t]*=[ \\t]*`, "g"))].flatMap((match) => {
    const start = match.index + match[0].length;
    const rest = text.slice(start);
    const last = rest.matchAll(/["']+|\]/g).map((end) => end.index + end[0].length)
      .find((length) => tryToml(`value = ${rest.slice(0, length)}`));
    return last === undefined ? [] : text.slice(0, start) + content + rest.slice(last);
  });
}

function tryToml(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

function valueAt(value: unknown, keys: string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], value);
}
