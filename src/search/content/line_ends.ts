// Whether a regex's matches must hold a line end, or only may.
import type { AST } from "@eslint-community/regexpp";

export type LineEndUse = "never" | "may" | "must";

const LF = 10;

export async function lineEndUse({ source, unicode, dotAll }: RegExp): Promise<LineEndUse> {
  if (!dotAll && !/\\[nsSWDxuc]|\[\^|\(\?s/.test(source)) return "never";
  const { RegExpParser } = await import("@eslint-community/regexpp");
  const ofAlternatives = (alternatives: AST.Alternative[]): LineEndUse => {
    const uses = alternatives.map(({ elements }) => {
      const each = elements.map(ofElement);
      return each.includes("must") ? "must" : each.includes("may") ? "may" : "never";
    });
    return uses.every((use) => use === uses[0]) ? uses[0] : "may";
  };
  const ofElement = (element: AST.Element): LineEndUse => {
    if (element.type === "Character") return element.value === LF ? "must" : "never";
    if (element.type === "Quantifier") {
      const use = ofElement(element.element);
      return use === "must" && element.min === 0 ? "may" : use;
    }
    if (element.type === "Assertion") {
      const isPositive = "alternatives" in element && !element.negate;
      return isPositive && ofAlternatives(element.alternatives) === "must" ? "must" : "never";
    }
    if ("alternatives" in element) return ofAlternatives(element.alternatives);
    if (element.type === "Backreference") return "never";
    if (/^\[(\\[rn])*\\n(\\[rn])*\]$/.test(element.raw)) return "must";
    return new RegExp(element.raw, `${unicode ? "u" : ""}${dotAll ? "s" : ""}`).test("\n") ? "may" : "never";
  };
  try {
    return ofAlternatives(new RegExpParser().parsePattern(source, 0, source.length, { unicode }).alternatives);
  } catch {
    // The engine accepted it, so it is only too new or too deep for the parser.
    return "may";
  }
}
