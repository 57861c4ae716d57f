// Tells a caller which of its arguments had no effect, such as one that belongs to another action of the tool.
import { asBoolean } from "./arguments.ts";
import { inputSchema } from "./schema.ts";
import type { ToolInput, ToolResult } from "./tool.ts";

type Fields = Record<string, unknown>;

/** These go without saying on a call that changes nothing and shows no diff. */
const HARMLESS = ["dry_run", "diff_format"];

/** Arguments of other servers that every tool accepts, each with a test for a value that asks for what we do not do. */
const UNSUPPORTED: Readonly<Record<string, (value: unknown) => boolean>> = {
  create_dirs: (value) => asBoolean(value) === false,
  line_number: (value) => Number(value) > 0,
  return_lines: (value) => Boolean(value) && asBoolean(value) !== false,
};

/** A call's arguments, and a record of which ones the tool has looked at. */
export class WatchedArguments {
  readonly values: Fields;
  readonly #unused: Set<string>;

  /** @param sent The arguments before they were read. */
  constructor(tool: ToolInput, args: Fields, sent: Fields) {
    const { properties = {} } = inputSchema(tool);
    const asked = Object.keys(args).filter((name) =>
      args[name] && args[name] !== properties[name].default && !HARMLESS.includes(name)
    );
    const unsupported = Object.keys(UNSUPPORTED).filter((name) => !properties[name] && UNSUPPORTED[name](sent[name]));
    this.#unused = new Set([...asked, ...unsupported]);
    this.values = { ...args };
    for (const name of asked) {
      const get = (): unknown => {
        this.#unused.delete(name);
        return args[name];
      };
      Object.defineProperty(this.values, name, { get });
    }
  }

  /** The result, with a note if some arguments were never looked at. */
  noteUnused(result: ToolResult): ToolResult {
    if (this.#unused.size === 0) return result;
    const note = `Not used in this call: ${[...this.#unused].join(", ")}.`;
    const blocks = typeof result.text === "string" ? [{ type: "text" as const, text: result.text }] : result.text;
    return {
      text: [...blocks, { type: "text", text: note }],
      data: { ...result.data, note: [result.data.note, note].filter(Boolean).join(" ") },
    };
  }
}
