// Whether a text is well formed for the kind of file that its name suggests.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { clipChars } from "../../text/clip.ts";
import { countableByLf } from "../../text/line_endings.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { defineTask } from "../../threads/task.ts";
import { type Checker, jsonChecker, type SyntaxProblem, tomlChecker, xmlChecker, yamlChecker } from "./formats.ts";

export type { SyntaxProblem };

const anyOf = (words: string): string => `(${words.trim().split(/\s+/).join("|")})`;
const COMMENTED_JSON = anyOf(String.raw`
  \.jsonc \.code-workspace \.code-snippets \.(eslint|babel|swc|jshint)rc\.json \.(babel|swc|jshint)rc
  (^|/)([tj]sconfig[^/]*|\.?devcontainer|deno|tslint|turbo|typedoc|appsettings[^/]*|launchSettings)\.json
  (^|/)\.vscode/[^/]+\.json`);
const XML_SUFFIXES = anyOf(`
  xml xsd xslt? svg xhtml wsdl rss atom kml gpx xlf xliff storyboard xib fxml
  (cs|vb|fs|vcx|sql|wix)?proj props targets a?xaml resx nuspec slnx pubxml runsettings vsixmanifest wxs plist config`);

const JSONC_NAMES = new RegExp(`${COMMENTED_JSON}$`, "i");
const JSON_NAMES = /\.(json|geojson|ipynb|webmanifest)$/i;

/** The first format that matches the name is used. */
const FORMATS: readonly { names: RegExp; load(): Promise<Checker> }[] = [
  { names: JSONC_NAMES, load: () => jsonChecker({ comments: true }) },
  { names: JSON_NAMES, load: () => jsonChecker({ comments: false }) },
  { names: new RegExp(`\\.${XML_SUFFIXES}$`, "i"), load: xmlChecker },
  { names: /\.ya?ml$/i, load: yamlChecker },
  { names: /(\.toml|(^|\/)(Cargo\.lock|Pipfile))$/i, load: tomlChecker },
];

function formatOf(name: string): typeof FORMATS[number] | undefined {
  return FORMATS.find(({ names }) => names.test(name.replaceAll("\\", "/")));
}

export function isJson(name: string): boolean {
  const names = formatOf(name)?.names;
  return names === JSON_NAMES || names === JSONC_NAMES;
}

export function hasKnownSyntax(name: string): boolean {
  return formatOf(name) !== undefined;
}

export const checkData = defineTask({
  name: "check_data",
  hint: "Check a smaller file.",
  size: ({ text }: { name: string; text: string }) => text.length,
  load: ({ name }) => formatOf(name)!.load(),
  run: ({ text }, { loaded: check }): SyntaxProblem[] =>
    check(countableByLf(text)).map(({ line, reason }) => ({ line, reason: clipChars(reason, 160).replace(/\.$/, "") })),
});

/**
 * Empty if the text is well formed. Undefined if that is unknown: no format has such a name, or the text is too long,
 * too deep or too slow to parse. `name` may be a path.
 */
export async function syntaxProblems(name: string, text: string, job: Job): Promise<SyntaxProblem[] | undefined> {
  if (text.length > LIMITS.checkedFile.value || !hasKnownSyntax(name)) return undefined;
  try {
    return await compute(job, checkData, { name, text });
  } catch (error) {
    if (error instanceof ToolError && error.code === "CANCELLED") throw error;
    return undefined;
  }
}

/** The first problem of a text that had none before. */
export async function newSyntaxProblem(
  name: string,
  before: string,
  after: string,
  job: Job,
): Promise<SyntaxProblem | undefined> {
  const problem = (await syntaxProblems(name, after, job))?.[0];
  if (!problem) return undefined;
  if ((await syntaxProblems(name, before, job))?.length === 0) return problem;
  // Many programs allow comments in a .json, so one that had them is held to that standard.
  return /\.json$/i.test(name) ? await newSyntaxProblem(`${name}c`, before, after, job) : undefined;
}
