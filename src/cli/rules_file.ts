import { homedir } from "node:os";
import { messageOf, StartError } from "../base/errors.ts";
import { type Rule, RULE_LEVELS } from "../base/settings.ts";
import { typedPath } from "./invocation.ts";
import { readChoice, readPattern, wrongValue } from "./values.ts";

/** Fields that cannot change what a rule means. Any other unknown field is refused, since it may be a misspelling. */
const REMARKS = ["$schema", "description", "comment"];

/**
 * Reads the owner's rules, and finds the file's real path so that it can be hidden.
 * @throws {StartError} Naming the first bad value and where it is.
 */
export function readRulesFile(given: string): { path: string; rules: Rule[] } {
  return within(given, () => {
    const path = Deno.realPathSync(typedPath(given).replace(/^~(?=[/\\])/, () => homedir()));
    if (!Deno.statSync(path).isFile) throw new StartError("It is not a regular file.");
    return { path, rules: readRules(JSON.parse(readUtf8(path))) };
  });
}

/** A name that was decoded wrongly would protect nothing. */
function readUtf8(path: string): string {
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new StartError("It is not UTF-8. Save it again in that encoding.");
  }
}

function readRules(document: unknown): Rule[] {
  const { version, rules } = readObject(document, ["version", "rules"]);
  if (version !== 1) throw wrongValue(version, `a known version. Write "version": 1`);
  if (!Array.isArray(rules)) throw wrongValue(rules, `a list of rules. Write "rules": [...]`);
  return rules.map((rule, index) => {
    const place = `rules[${index}]`;
    const { pattern, level } = within(place, () => readObject(rule, ["pattern", "level"]));
    return {
      pattern: within(`${place}.pattern`, () => readPattern(pattern)),
      level: within(`${place}.level`, () => readChoice(level, RULE_LEVELS)),
    };
  });
}

function readObject(value: unknown, fields: string[]): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw wrongValue(value, `an object with ${fields.join(" and ")}`);
  }
  for (const field of Object.keys(value)) if (!REMARKS.includes(field)) readChoice(field, fields);
  return value as Record<string, unknown>;
}

function within<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new StartError(`${place}: ${error instanceof SyntaxError ? "It is not JSON: " : ""}${messageOf(error)}`);
  }
}
