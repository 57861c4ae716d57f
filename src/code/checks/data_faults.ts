// Faults in JSON, XML, YAML and TOML.
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { repeatedJsonKeys } from "../data/formats.ts";
import { isJson, syntaxProblems } from "../data/syntax.ts";
import { duplicateKey } from "./duplicate_keys.ts";
import { type Finding, placesAt } from "./finding.ts";

/** The parsers' messages for a duplicate key. */
const REPEATED = /keys must be unique|redefine an already defined|duplicate attribute/;

/** Undefined if the file cannot be judged. */
export async function dataFaults(name: string, text: string, job: Job): Promise<Finding[] | undefined> {
  // A .config file may not be XML. Only its first character tells.
  if (/\.(config|props|plist|targets)$/i.test(name) && !/^\s*</.test(text)) return [];
  const problems = await syntaxProblems(name, text, job);
  const isTemplate = /\.ya?ml$/i.test(name) && /(?<!\$)\{\{|\{%/.test(text);
  if (!problems || (isTemplate && problems.length > 0)) return undefined;
  if (problems.length > 0) {
    const [{ line, reason }] = problems;
    const isJsonc = /\.json$/i.test(name) && text.trim() !== "" &&
      (await syntaxProblems(`${name}c`, text, job))?.length === 0;
    return [{
      line,
      col: 1,
      symbol: "",
      kind: REPEATED.test(reason) ? "duplicate_key" : "syntax_error",
      message: isJsonc ? "a comment or a trailing comma, which strict JSON readers refuse" : reason,
      severity: isJsonc ? "warning" : "error",
    }];
  }
  const repeats = isJson(name) ? await compute(job, repeatedJsonKeys, text) : [];
  return placesAt(text, repeats.map(({ offset }) => offset)).map((place, at) => duplicateKey(repeats[at].key, place));
}
