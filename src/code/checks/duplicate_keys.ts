// Keys that a literal of an object, dictionary, hash or map gives twice.
import type { Node } from "web-tree-sitter";
import { clipChars } from "../../text/clip.ts";
import { type Finding, type Place, placeOf } from "./finding.ts";

const LITERALS = ["object", "dictionary", "hash", "array_creation_expression", "literal_value"];
const STRING = /^(["'])([^\\]*)\1$/s;

export function duplicateKey(key: string, place: Place): Finding {
  const symbol = clipChars(key, 80);
  const message = `the key ${JSON.stringify(symbol)} is given again`;
  return { ...place, symbol, kind: "duplicate_key", message, severity: "warning" };
}

export function duplicateKeys(root: Node): Finding[] {
  return root.descendantsOfType(LITERALS).filter((literal) => !literal.hasError).flatMap((literal) => {
    const seen = new Set<string>();
    return literal.namedChildren.flatMap((entry) => {
      const key = keyOf(entry);
      const identity = key && identityOf(key, literal.type === "object");
      if (!identity) return [];
      if (seen.has(identity)) return [duplicateKey(key.text.replace(STRING, "$2"), placeOf(key))];
      seen.add(identity);
      return [];
    });
  });
}

function keyOf(entry: Node): Node | null {
  switch (entry.type) {
    case "pair":
      return entry.childForFieldName("key");
    case "shorthand_property_identifier":
      return entry;
    case "keyed_element":
      return entry.firstNamedChild?.firstNamedChild ?? null;
    case "array_element_initializer":
      return entry.child(1)?.type === "=>" ? entry.firstChild : null;
    default:
      return null;
  }
}

/** Equal for keys that are sure to be equal. Undefined for one that is computed. In JavaScript every key is a string. */
function identityOf({ type, text }: Node, isJavaScript: boolean): string | undefined {
  const quoted = /string/.test(type) && !/[$#]\{|\$\w/.test(text) ? STRING.exec(text)?.[2] : undefined;
  if (quoted !== undefined) return `"${quoted}`;
  if (/^(number|integer|int_literal)$|property_identifier$/.test(type)) return isJavaScript ? `"${text}` : text;
  return /^(hash_key|simple)_symbol$/.test(type) ? `:${text.replace(":", "")}` : undefined;
}
