// Builds the review page from its source: for the bundle, and for a program that runs from source.
import { fileURLToPath } from "node:url";
import { PROGRAM_FOLDER } from "../../base/program.ts";

/** A later one overrides an earlier one. */
const STYLE_SHEETS = ["base", "diff", "layout"];

const inProject = (path: string): string => fileURLToPath(new URL(path, PROGRAM_FOLDER));

/** The script is not minified, since the list of licences is made from the comments that name each module. */
export async function buildPage(): Promise<{ script: string; style: string }> {
  const flags = ["--quiet", "--platform=browser", "--config", inProject("deno.json")];
  const args = ["bundle", ...flags, inProject("src/web/page/main.tsx")];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  if (!success) throw new Error("The review page could not be built.");
  const sheets = STYLE_SHEETS.map((name) => Deno.readTextFileSync(inProject(`src/web/page/styles/${name}.css`)));
  return { script: new TextDecoder().decode(stdout), style: sheets.join("\n") };
}
