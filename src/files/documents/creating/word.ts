// A new Word file from Markdown. HTML stays text, and a picture becomes its description.
import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { element, escapeXml } from "../writing/markup.ts";
import { officeFile, RELATIONSHIPS, SCHEMAS } from "./package.ts";
import { DEEPEST_LIST_LEVEL, INDENT, type List, numbering, property, STYLES } from "./word_styles.ts";

const NAMESPACES = { "xmlns:w": `${SCHEMAS}/wordprocessingml/2006/main`, "xmlns:r": RELATIONSHIPS };
/** A4 with margins of an inch, in twentieths of a point. */
const PAGE = { width: 11906, height: 16838, margin: 1440 };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" };
/** Without it, Word opens the file in compatibility mode. */
const SETTINGS = '<w:compat><w:compatSetting w:name="compatibilityMode" ' +
  'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>';

interface Look {
  style?: string;
  b?: boolean;
  i?: boolean;
  strike?: boolean;
}

export function wordFromMarkdown(markdown: string): Uint8Array {
  const body = new Body();
  const { width, height, margin } = PAGE;
  const margins = Object.fromEntries(["top", "right", "bottom", "left"].map((side) => [`w:${side}`, margin]));
  const page = element("w:pgSz", { "w:w": width, "w:h": height }) +
    element("w:pgMar", { ...margins, "w:header": margin / 2, "w:footer": margin / 2, "w:gutter": 0 });
  const content = (body.blocks(lexer(markdown)) || "<w:p/>") + element("w:sectPr", {}, page);
  const document = element("w:document", NAMESPACES, element("w:body", {}, content));
  const others = Object.entries({ styles: STYLES, numbering: numbering(body.lists), settings: SETTINGS })
    .map(([name, xml]) => ({
      name: `word/${name}.xml`,
      type: `wordprocessingml.${name}`,
      xml: element(`w:${name}`, NAMESPACES, xml),
    }));
  return officeFile(
    { name: "word/document.xml", type: "wordprocessingml.document.main", xml: document },
    others,
    body.links,
  );
}

function paragraph(properties: string, runs: string): string {
  return element("w:p", {}, (properties && element("w:pPr", {}, properties)) + runs);
}

function run(text: string, { style, b, i, strike }: Look = {}): string {
  const flags = Object.entries({ b, i, strike }).filter(([, isSet]) => isSet).map(([name]) => `<w:${name}/>`);
  const properties = (style ? property("rStyle", style) : "") + flags.join("");
  const content = text.split(/([\t\n])/).map((part) => {
    if (part === "\t" || part === "\n") return part === "\t" ? "<w:tab/>" : "<w:br/>";
    return part && element("w:t", { "xml:space": "preserve" }, escapeXml(part));
  });
  return element("w:r", {}, (properties && element("w:rPr", {}, properties)) + content.join(""));
}

function withoutEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,6})|#x([\da-f]{1,5})|([a-z]+));/gi, (whole, decimal, hex, name) => {
    if (name) return Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : whole;
    return String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex, 16));
  });
}

/** Writes the document's body, and collects the lists and links that other parts define. */
class Body {
  readonly lists: List[] = [];
  readonly links: string[] = [];

  /** `properties` are for plain paragraphs. `level` is that of a list that would start here. */
  blocks(tokens: readonly Token[], properties = "", level = 0): string {
    return (tokens as MarkedToken[]).map((token) => {
      switch (token.type) {
        case "heading":
          return paragraph(property("pStyle", `Heading${token.depth}`), this.#inline(token.tokens));
        case "paragraph":
        case "text":
          return paragraph(properties, this.#inline(token.tokens ?? [token]));
        case "html":
          return paragraph(properties, run(token.text.trimEnd()));
        case "code":
          return paragraph(property("pStyle", "HTMLPreformatted"), run(token.text));
        case "blockquote":
          return this.blocks(token.tokens, property("pStyle", "Quote"), level);
        case "list":
          return this.#list(token, Math.min(level, DEEPEST_LIST_LEVEL));
        case "table":
          return this.#table(token);
        case "hr":
          return paragraph('<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="808080"/></w:pBdr>', "");
        default:
          return "";
      }
    }).join("");
  }

  #list({ ordered, start, items }: Tokens.List, level: number): string {
    const id = this.lists.push({ isOrdered: ordered, level, start: start === "" ? 1 : start });
    const marked = property("pStyle", ordered ? "ListNumber" : "ListBullet") +
      element("w:numPr", {}, property("ilvl", level) + property("numId", id));
    const continued = property("pStyle", "ListContinue") + element("w:ind", { "w:left": (level + 2) * INDENT });
    return items.map(({ tokens, task, checked }) => {
      const blocks = (tokens as MarkedToken[]).filter(({ type }) => type !== "checkbox");
      const [first] = blocks;
      const lead = first?.type === "text" || first?.type === "paragraph" ? first.tokens ?? [first] : undefined;
      const box = task ? run(checked ? "☒ " : "☐ ") : "";
      return paragraph(marked, box + this.#inline(lead ?? [])) +
        this.blocks(blocks.slice(lead ? 1 : 0), continued, level + 1);
    }).join("");
  }

  /** A paragraph follows it, because Word joins two tables that touch. */
  #table({ header, rows }: Tokens.Table): string {
    const width = Math.floor((PAGE.width - 2 * PAGE.margin) / header.length);
    const plain = property("pStyle", "NoSpacing");
    const cells = (row: Tokens.TableCell[], look: Look): string =>
      row.map(({ tokens, align }) =>
        element("w:tc", {}, paragraph(plain + (align ? property("jc", align) : ""), this.#inline(tokens, look)))
      ).join("");
    const content = [
      element("w:tblPr", {}, `${property("tblStyle", "TableGrid")}<w:tblW w:w="5000" w:type="pct"/>`),
      element("w:tblGrid", {}, element("w:gridCol", { "w:w": width }).repeat(header.length)),
      element("w:tr", {}, `<w:trPr><w:tblHeader/></w:trPr>${cells(header, { b: true })}`),
      ...rows.map((row) => element("w:tr", {}, cells(row, {}))),
    ];
    return element("w:tbl", {}, content.join("")) + paragraph(plain, "");
  }

  #inline(tokens: readonly Token[], look: Look = {}): string {
    return (tokens as MarkedToken[]).map((token) => {
      switch (token.type) {
        case "strong":
          return this.#inline(token.tokens, { ...look, b: true });
        case "em":
          return this.#inline(token.tokens, { ...look, i: true });
        case "del":
          return this.#inline(token.tokens, { ...look, strike: true });
        case "codespan":
          return run(token.text, { ...look, style: "HTMLCode" });
        case "link":
          return this.#link(token, look);
        case "br":
          return run("\n");
        case "html":
          return run(/^<br ?\/?>$/i.test(token.text) ? "\n" : token.text, look);
        case "image":
          return run(`[${token.text || "picture"}: ${token.href}]`, look);
        case "text":
          return run(withoutEntities(token.text.replaceAll("\n", " ")), look);
        case "escape":
          return run(token.text, look);
        default:
          return "";
      }
    }).join("");
  }

  /** Only web and mail addresses become links. Any other target is shown as text. */
  #link({ href, tokens }: Tokens.Link, look: Look): string {
    const url = /^(https?|mailto):/i.test(href) ? URL.parse(withoutEntities(href))?.href : undefined;
    if (!url) return this.#inline(tokens, look) + run(` (${href})`, look);
    const id = `link${this.links.push(url)}`;
    return element("w:hyperlink", { "r:id": id }, this.#inline(tokens, { ...look, style: "Hyperlink" }));
  }
}
