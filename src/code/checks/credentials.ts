// Credentials written into a text. No finding holds any of the secret part.
import { languageOf } from "../languages.ts";
import { type Finding, placesAt } from "./finding.ts";

const MASK = "********";

/** Tokens with a well-known prefix. The first group is the public prefix. */
const TOKENS: readonly [what: string, shape: RegExp][] = [
  ["AWS access key", /\b(AKIA|ASIA)[A-Z\d]{16}\b/g],
  ["GitHub token", /\b(gh[pousr]_|github_pat_)\w{30,255}/g],
  ["GitLab token", /\b(gl(?:pat|dt|rt|ptt)-)[\w-]{20,255}/g],
  ["Slack token", /\b(xox[abeprs]-)\d[\w-]{10,255}/g],
  ["Slack webhook", /(hooks\.slack\.com\/services\/)T\w{6,20}\/B\w{6,20}\/\w{20,}/g],
  ["Stripe key", /\b([sr]k_live_)\w{16,255}/g],
  ["Google API key", /\b(AIza)[\w-]{35}(?![\w-])/g],
  ["API key", /(?<![\w-])(sk-)(?=[\w-]{0,60}\d)(?=[\w-]{0,60}[A-Z])[\w-]{32,255}/g],
  ["npm token", /\b(npm_)[A-Za-z\d]{36}\b/g],
  ["PyPI token", /\b(pypi-)AgE[\w-]{50,}/g],
  ["SendGrid key", /\b(SG\.)[\w-]{22}\.[\w-]{43}/g],
  ["JSON Web Token", /(?<![\w-])(eyJ)[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,}/g],
];
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?=[^]{0,200}?[A-Za-z\d+/]{20})(?![ "'`)]*[;,)])/g;
const URL_PASSWORD = /:\/\/[^\s:/@"']{0,100}:([^\s/@"']{3,200})@([\w.-]{1,100})/g;
/** Tokens of these kinds mark a place or a request, and grant nothing. */
const HANDLES = "(?:next|request|client|page|pagination|continuation|idempotency|change|lock|starting|sync|ward)";
const SECRET_NAME = String
  .raw`(passw(?:or)?d|passphrase|secret(?:[_-]?(?:access[_-]?)?key)?(?:_base)?|(?:api|access|private|account)[_-]?key|(?<!${HANDLES}[_-]?)token)`;
const ASSIGNS = String.raw`["']?\]?(?::\s?&?(?:string|str)| string)?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}`;
const QUOTED = new RegExp(String.raw`${SECRET_NAME}${ASSIGNS}[bu@]?(["'\x60])((?:(?!\2)\S){6,500})\2`, "gi");
const BARE = new RegExp(String.raw`${SECRET_NAME}${ASSIGNS}()(?=([^\s"'\x60;,]{6,200}))\3(?=;|[ \t]*$|[ \t]+#)`, "gim");
const SETTINGS_FILE = /(\.(ya?ml|ini|cfg|conf|config|properties|env|sh|npmrc|pypirc)|Dockerfile|\.env\.\w+)$/i;
const PLACEHOLDER =
  /example|sample|dummy|placeholder|change.?me|your|redacted|xxxx|\*\*\*|\.\.\.|^[$%<@~/]|\$[{(]|\{\{|#\{|^\{.*\}$|%[sd]|^(.)\1+$/i;

interface Hit {
  offset: number;
  symbol: string;
  message: string;
  severity: Finding["severity"];
}

export function credentialsIn(name: string, text: string): Finding[] {
  const certain = [...tokensIn(text)].sort((a, b) => a.offset - b.offset);
  const likely = [...guessesIn(name, text)].sort((a, b) => a.offset - b.offset);
  const [found, guessed] = [certain, likely].map((hits) =>
    placesAt(text, hits.map(({ offset }) => offset)).map((place, at): Finding => {
      const { symbol, message, severity } = hits[at];
      return { ...place, symbol, kind: "credential", message, severity };
    })
  );
  const lines = new Set(found.map(({ line }) => line));
  return [...found, ...guessed.filter(({ line }) => !lines.has(line))];
}

function* tokensIn(text: string): Generator<Hit> {
  for (const [what, shape] of TOKENS) {
    for (const { 0: token, 1: prefix, index: offset } of text.matchAll(shape)) {
      if (/xxxxxx/i.test(token)) continue;
      const severity = /example/i.test(token) ? "info" : "error";
      yield { offset, symbol: what, message: `${what} ${prefix}${MASK}`, severity };
    }
  }
  for (const { index: offset } of text.matchAll(PRIVATE_KEY)) {
    yield { offset, symbol: "private key", message: `private key ${MASK}`, severity: "error" };
  }
}

function* guessesIn(name: string, text: string): Generator<Hit> {
  for (const { 1: password, 2: host, index: offset } of text.matchAll(URL_PASSWORD)) {
    if (PLACEHOLDER.test(password) || /^(pass(w(or)?d)?|pwd|secret|token|bar|\[.*)$/i.test(password)) continue;
    if (/(^|\.)example\.\w+$/.test(host) && !looksRandom(password)) continue;
    yield { offset, symbol: "password", message: `password ${MASK} in a URL`, severity: "warning" };
  }
  const shapes = !languageOf(name) && SETTINGS_FILE.test(name) ? [QUOTED, BARE] : [QUOTED];
  for (const { 1: symbol, 3: value, index: offset } of shapes.flatMap((shape) => [...text.matchAll(shape)])) {
    if (PLACEHOLDER.test(value) || value.includes("://")) continue;
    // "token" is also a word in parsers, so its value must look random. A password need only be more than plain words.
    if (/token/i.test(symbol) ? !looksRandom(value) : /^[\p{L}_.:/()[\]-]+$/u.test(value) && !looksRandom(value)) {
      continue;
    }
    yield { offset, symbol, message: `${symbol} is set to ${MASK}`, severity: "warning" };
  }
}

/** Long, and it changes between digits, capitals and small letters more often than names do. */
function looksRandom(value: string): boolean {
  const runs = value.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g)?.length ?? 0;
  return value.length >= 16 && /^[\w+/=.~-]+$/.test(value) && runs >= value.length * 0.3;
}
