// The keys of JSON, YAML and TOML, as definitions. An array's objects and arrays are named by their index, from 0.
import { lineNumbersAt } from "../../text/positions.ts";
import { defineTask } from "../../threads/task.ts";
import type { Definition } from "../definitions/definition.ts";
import type { Code } from "../parse.ts";
import { exportsOf } from "./formats.ts";
import type { Key } from "./key.ts";
import { isJson } from "./syntax.ts";
import { tomlKeys } from "./toml_keys.ts";

type KeyReader = (text: string) => { keys: Key[]; partial: boolean };

function readerFor(name: string): (() => Promise<KeyReader>) | undefined {
  if (isJson(name)) return jsonReader;
  if (/\.ya?ml$/i.test(name)) return yamlReader;
  return /\.toml$/i.test(name) ? () => Promise.resolve(tomlKeys) : undefined;
}

export function hasKeys(name: string): boolean {
  return readerFor(name) !== undefined;
}

export const findKeys = defineTask({
  name: "data_keys",
  hint: "Search its text, and read it by lines.",
  size: ({ text }: Code) => text.length,
  load: ({ name }) => readerFor(name)!(),
  run({ text }, { loaded: read }): { definitions: Definition[]; partial: boolean } {
    const { keys, partial } = read(text);
    const lastOf = ({ start, end }: Key): number => start + Math.max(0, text.slice(start, end).trimEnd().length - 1);
    const offsets = keys.flatMap((key) => [key.start, lastOf(key)]).sort((a, b) => a - b);
    const lineAt = new Map(lineNumbersAt(text, offsets).map((line, at) => [offsets[at], line]));
    const definitions = keys.map((key) => {
      const { name, path, depth } = key;
      const line = lineAt.get(key.start)!;
      const endLine = lineAt.get(lastOf(key))!;
      return { name, qualified: path.join("."), kind: "key", line, col: 1, startLine: line, endLine, depth };
    });
    return { definitions, partial };
  },
});

function keyAt(path: string[], start: number, end: number): Key {
  return { name: path.at(-1)!, path, depth: path.length - 1, start, end };
}

async function jsonReader(): Promise<KeyReader> {
  const { parseTree } = exportsOf(await import("jsonc-parser"));
  function* keysIn(node: ReturnType<typeof parseTree>, parents: string[]): Generator<Key> {
    for (const [index, child] of (node?.children ?? []).entries()) {
      if (!child.children) continue;
      const isProperty = child.type === "property";
      const path = [...parents, String(isProperty ? child.children[0].value : index)];
      yield keyAt(path, child.offset, child.offset + child.length);
      yield* keysIn(isProperty ? child.children[1] : child, path);
    }
  }
  return (text) => {
    const errors: Parameters<typeof parseTree>[1] = [];
    const keys = [...keysIn(parseTree(text, errors, { allowTrailingComma: true }), [])];
    return { keys, partial: errors.length > 0 };
  };
}

async function yamlReader(): Promise<KeyReader> {
  const { isCollection, isNode, isPair, isScalar, parseAllDocuments } = exportsOf(await import("yaml"));
  function* keysIn(node: unknown, parents: string[]): Generator<Key> {
    for (const [index, item] of (isCollection(node) ? node.items : []).entries()) {
      const [key, value] = isPair(item) ? [item.key, item.value] : [isCollection(item) ? item : undefined, item];
      if (!isNode(key) || !key.range) continue;
      const path = [...parents, isScalar(key) ? key.source ?? String(key.value) : String(index)];
      yield keyAt(path, key.range[0], (isNode(value) && value.range || key.range)[1]);
      yield* keysIn(value, path);
    }
  }
  return (text) => {
    const documents = [...parseAllDocuments(text, { uniqueKeys: false })];
    const keys = documents.flatMap(({ contents }) => [...keysIn(contents, [])]);
    return { keys, partial: documents.some(({ errors }) => errors.length > 0) };
  };
}
