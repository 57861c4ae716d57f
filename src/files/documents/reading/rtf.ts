import { Buffer } from "node:buffer";
import { latin1 } from "../../../text/encoding/latin1.ts";
import { tableRow, type TextWriter } from "../document_text.ts";

/** A control word and its number, a byte in hex, a control symbol, a brace, or plain text. */
const TOKEN = /\\([a-zA-Z]+)(-?\d+)? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/g;

const table = <T>(entries: Record<string, T>): Map<string, T> => new Map(Object.entries(entries));
const words = (list: string): Set<string> => new Set(list.split(" "));

const CHARACTERS = table({
  ...{ line: "\n", tab: "\t", emdash: "—", endash: "–", bullet: "•", emspace: " ", enspace: " ", nestcell: " " },
  ...{ lquote: "‘", rquote: "’", ldblquote: "“", rdblquote: "”", "~": "\u00a0", _: "-" },
});
const PARAGRAPH_ENDS = words("par sect page \n \r");
const NOT_TEXT = words(
  "fonttbl colortbl stylesheet info pict objdata fldinst nonshppict shprslt sp xe tc nonesttables",
);
/** Groups whose text is set apart from the paragraph that holds them. */
const ASIDES = table({
  ...{ footnote: "footnote", annotation: "comment", shptxt: "text box" },
  ...{ header: "header", headerl: "header", headerr: "header", headerf: "header" },
  ...{ footer: "footer", footerl: "footer", footerr: "footer", footerf: "footer" },
});
const CODE_PAGE_OF_CHARSET = table({
  ...{ 77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258 },
  ...{ 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250 },
});
const ENCODINGS = table({ 874: "windows-874", 932: "sjis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "mac" });

/** What a group inherits from the one around it. */
interface Group {
  isSkipped: boolean;
  font?: number;
  /** How many characters follow each `\u` for readers that lack Unicode. */
  fallbackLength: number;
  isInTable: boolean;
  headingLevel?: number;
  change?: string;
  /** The paragraph being built, or the aside. */
  target: { text: string; label?: string; change?: string };
}

export function readRtf(bytes: Uint8Array, out: TextWriter): void {
  new RtfReader(out).read(latin1(bytes));
}

class RtfReader {
  #group: Group = { isSkipped: false, fallbackLength: 1, isInTable: false, target: { text: "" } };
  readonly #outer: Group[] = [];
  readonly #fontCodePages = new Map<number | undefined, number | undefined>();
  #codePage = 1252;
  #defaultFont?: number;
  /** Bytes that are not decoded yet, as Latin-1. One character may take two. */
  #pending = "";
  #fallbackLeft = 0;
  /** Set after `\*`, which marks a group that a reader may skip if it does not know it. */
  #isOptional = false;
  #cells: string[] = [];
  #asides: string[] = [];

  constructor(private readonly out: TextWriter) {}

  read(source: string): void {
    const tokens = new RegExp(TOKEN);
    for (let token, previous; (token = tokens.exec(source)); previous = token[0]) {
      const [, word, number, hex, symbol, brace, text] = token;
      const literal = hex ? String.fromCharCode(parseInt(hex, 16)) : /^[\\{}]$/.test(symbol) ? symbol : text;
      if (literal !== undefined) {
        if (!this.#group.isSkipped) this.#pending += literal.slice(this.#fallbackLeft);
        this.#fallbackLeft = Math.max(0, this.#fallbackLeft - literal.length);
        continue;
      }
      this.#decodePending();
      this.#fallbackLeft = 0;
      if (brace === "{") this.#outer.push({ ...this.#group });
      else if (brace === "}") this.#closeGroup();
      // Old versions of OpenOffice also put `\*` in the middle of a group, where it covers one word only.
      else if (symbol === "*" && previous !== "{") continue;
      else if (word === "bin") tokens.lastIndex += Math.max(0, Number(number ?? 0));
      else this.#control(word ?? symbol, number === undefined ? undefined : Number(number));
    }
    this.#decodePending();
    this.#writeLine(this.#takeText());
    if (this.#outer.length > 0) this.out.notes.push("The file is cut short, so its end may be missing.");
  }

  #control(word: string, number: number | undefined): void {
    const group = this.#group;
    const isUnknown = this.#isOptional && !ASIDES.has(word) && word !== "shpinst";
    this.#isOptional = word === "*";
    if (word === "f") group.font = number;
    if (word === "fcharset") this.#fontCodePages.set(group.font, CODE_PAGE_OF_CHARSET.get(`${number}`));
    if (isUnknown || NOT_TEXT.has(word)) group.isSkipped = true;
    if (group.isSkipped) return;

    if (CHARACTERS.has(word)) this.#add(CHARACTERS.get(word)!);
    else if (PARAGRAPH_ENDS.has(word)) this.#endParagraph();
    else if (ASIDES.has(word)) group.target = { text: "", label: ASIDES.get(word) };
    else if (word === "u") {
      this.#add(String.fromCharCode(number ?? 0xfffd));
      this.#fallbackLeft = group.fallbackLength;
    } else if (word === "uc") group.fallbackLength = number ?? 1;
    else if (word === "ansicpg") this.#codePage = number ?? 1252;
    else if (word === "deff") this.#defaultFont = number;
    else if (word === "plain") Object.assign(group, { font: undefined, change: undefined });
    else if (word === "pard") Object.assign(group, { isInTable: false, headingLevel: undefined });
    else if (word === "intbl") group.isInTable = true;
    else if (word === "outlinelevel") group.headingLevel = number! >= 0 && number! < 9 ? number! + 1 : undefined;
    else if (word === "deleted") group.change = number === 0 ? undefined : "deleted";
    else if (word === "revised") group.change = number === 0 ? undefined : "inserted";
    else if (word === "cell" && group.target.label) this.#add("\t");
    else if (word === "cell") this.#cells.push(this.#takeText());
    else if (word === "row" && !group.target.label) this.#writeLine("");
  }

  #decodePending(): void {
    if (!this.#pending) return;
    const codePage = this.#fontCodePages.get(this.#group.font ?? this.#defaultFont) ?? this.#codePage;
    const windows = codePage >= 1250 && codePage <= 1258 ? codePage : 1252;
    const encoding = codePage === 65001 ? "utf-8" : ENCODINGS.get(`${codePage}`) ?? `windows-${windows}`;
    const isAscii = !/[\x80-\xff]/.test(this.#pending);
    const text = isAscii ? this.#pending : new TextDecoder(encoding).decode(Buffer.from(this.#pending, "latin1"));
    // Bullets come as a character of the Symbol font, followed by a tab.
    this.#add(text === "·" && !this.#group.target.text ? "-" : text);
    this.#pending = "";
  }

  #add(text: string): void {
    const { target, change } = this.#group;
    if (change !== target.change) target.text += `${target.change ? "]" : ""}${change ? `[${change}: ` : ""}`;
    target.change = change;
    target.text += text;
  }

  #takeText(): string {
    const { target } = this.#group;
    const text = target.text + (target.change ? "]" : "");
    Object.assign(target, { text: "", change: undefined });
    return text;
  }

  #endParagraph(): void {
    const { target, isInTable, headingLevel } = this.#group;
    if (target.label || isInTable) target.text += "\n";
    else this.#writeLine(this.#takeText(), headingLevel);
  }

  /** Writes any table row that is waiting, then `text`, then the asides that they held. */
  #writeLine(text: string, headingLevel?: number): void {
    this.out.paragraph(tableRow(this.#cells));
    if (headingLevel) this.out.heading(headingLevel, text);
    else this.out.paragraph(text);
    for (const aside of this.#asides) this.out.paragraph(aside);
    this.#cells = [];
    this.#asides = [];
  }

  #closeGroup(): void {
    const outer = this.#outer.pop() ?? this.#group;
    const text = outer.target === this.#group.target ? "" : this.#takeText().trim();
    if (text) this.#asides.push(`[${this.#group.target.label}] ${text}`);
    this.#group = outer;
  }
}
