// The script blocks of HTML, Vue and Svelte files.
import type { Range } from "../text/matcher.ts";
import type { Grammar } from "../threads/broker_messages.ts";

const COMMENT_OR_BLOCK = /<!--[^]*?(?:-->|$)|(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^>"'<])*>)([^]*?)(?:<\/script|$)/gi;
const SCRIPT_TYPE = /^(module|(text|application)\/(javascript|ecmascript|typescript|babel|jsx))?$/i;

export function hasScriptBlocks(name: string): boolean {
  return /\.(html?|vue|svelte)$/i.test(name);
}

/** The blocks that hold code, and not data or a template. */
export function scriptBlocks(text: string): (Range & { lang: string })[] {
  return [...text.matchAll(COMMENT_OR_BLOCK)].flatMap(({ 1: tag, 2: code, index }) => {
    if (!tag || tag.endsWith("/>") || !SCRIPT_TYPE.test(attribute(tag, "type"))) return [];
    const start = index + tag.length;
    return [{ start, end: start + code.length, lang: attribute(tag, "lang") }];
  });
}

function attribute(tag: string, name: string): string {
  return new RegExp(String.raw`\s${name}\s*=\s*["']?([^"'\s>]*)`, "i").exec(tag)?.[1] ?? "";
}

export function scriptGrammar(text: string): Grammar {
  const langs = scriptBlocks(text).map(({ lang }) => lang.toLowerCase());
  return langs.includes("tsx")
    ? "tsx"
    : langs.some((lang) => /^(ts|typescript)$/.test(lang))
    ? "typescript"
    : "javascript";
}

/** The text with blanks in place of its markup, so that offsets and lines stay as they are. */
export function onlyScripts(text: string): string {
  const blank = (start: number, end?: number): string => text.slice(start, end).replace(/[^\r\n]/g, " ");
  const blocks = scriptBlocks(text);
  const parts = blocks.map(({ start, end }, at) => blank(blocks[at - 1]?.end ?? 0, start) + text.slice(start, end));
  return parts.join("") + blank(blocks.at(-1)?.end ?? 0);
}
