// Colour, and escaping of untrusted text, for the terminal.
import { styleText } from "node:util";
const CONTROLS = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;
const CONTROL_PICTURES = 0x2400;

export type Style = Parameters<typeof styleText>[0];

/** For stdout. Plain unless that is a terminal and NO_COLOR is unset. */
export function paint(style: Style, text: string): string {
  return Deno.stdout.isTerminal() && !Deno.noColor ? styleText(style, text, { validateStream: false }) : text;
}

/** Makes visible each character that could move the cursor, restyle the screen or reorder the line. */
export function harmlessLine(text: string): string {
  return text.replace(CONTROLS, (character) => {
    if (character === "\t") return character;
    return character < " " ? String.fromCharCode(CONTROL_PICTURES + character.charCodeAt(0)) : escaped(character);
  });
}

export function harmlessText(text: string): string {
  return text.split(/\r?\n/).map(harmlessLine).join("\n");
}

/** The same value to a parser. `JSON.stringify` alone leaves the controls above U+001F as they are. */
export function harmlessJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).replace(CONTROLS, (found) => found === "\n" ? found : escaped(found))}\n`;
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
