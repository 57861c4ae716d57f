// smol-toml gives no positions, so the places of keys are found here.
import type { Key } from "./key.ts";

const STRING = String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'`;
const TOKEN = new RegExp(String.raw`${STRING}|#.*|[[\]{}\n]|[^\s"'#[\]{}]+`, "g");
const NAME = new RegExp(String.raw`${STRING}|[^\s."'=[\]]+|=`, "g");

export function tomlKeys(text: string): { keys: Key[]; partial: boolean } {
  const keys: Key[] = [];
  let table: Key | undefined;
  for (const { start, end } of statements(text)) {
    const names = Array.from(namesIn(text.slice(start, end)));
    const name = names.join(".");
    if (text[start] === "[") {
      table = { name, path: names, depth: 0, start, end };
      keys.push(table);
      continue;
    }
    keys.push({ name, path: [...table?.path ?? [], ...names], depth: table ? 1 : 0, start, end });
    if (table) table.end = end;
  }
  return { keys, partial: false };
}

/** Each header, and each key with its value. One ends at a line end outside brackets and strings. */
function* statements(text: string): Generator<{ start: number; end: number }> {
  let open: { start: number; end: number } | undefined;
  let depth = 0;
  for (const { 0: token, index } of `${text}\n`.matchAll(TOKEN)) {
    if (token === "\n" && depth <= 0 && open) {
      yield open;
      open = undefined;
    }
    if (token === "\n" || token.startsWith("#")) continue;
    open = { start: open?.start ?? index, end: index + token.length };
    if (token === "[" || token === "{") depth++;
    if (token === "]" || token === "}") depth--;
  }
  if (open) yield open;
}

function* namesIn(statement: string): Generator<string> {
  for (const [name] of statement.matchAll(NAME)) {
    if (name === "=") return;
    yield /^["']/.test(name) ? name.slice(1, -1) : name;
  }
}
