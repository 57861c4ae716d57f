// Calls such as `describe("a cart", () => {…})` and RSpec's `it "adds" do`.
import type { Node } from "../../parse.ts";
import { type Defined, defined, type Definer, field } from "./definer.ts";

const TEST_CALL = /^(Deno\.test|t\.(test|step)|[xf]?(describe|it|test|suite|context|specify))\b(\.\w+)*(\(|$)/;

function testBlock(call: Node): Defined | undefined {
  const callee = field(call, "function") ?? field(call, "method");
  if (!callee || callee.endIndex - callee.startIndex > 2000 || !TEST_CALL.test(callee.text)) return undefined;
  const [title, ...rest] = field(call, "arguments")?.namedChildren ?? [];
  const hasBody = field(call, "block") || rest.some(({ type }) => type.includes("function"));
  return hasBody && /string|^constant$/.test(title?.type ?? "") ? defined(title, "test") : undefined;
}

export function withTestBlocks(definer: Definer, grammar: string): Definer {
  const call = grammar === "ruby" ? "call" : /script|tsx/.test(grammar) ? "call_expression" : undefined;
  return call ? { ...definer, nodes: { ...definer.nodes, [call]: testBlock } } : definer;
}
