// Builds the review page's script and style sheet.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ASSET_FILES } from "../src/web/assets.ts";

const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** It is not minified, since the list of licences is made from the comments that name each module. */
export async function bundlePage(outDir: string): Promise<void> {
  const flags = [
    "--quiet",
    "--platform=browser",
    "--config",
    inProject("deno.json"),
    "--output",
    join(outDir, ASSET_FILES.script),
  ];
  const args = ["bundle", ...flags, inProject("src/web/page/main.tsx")];
  const { success } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (!success) throw new Error("The review page could not be bundled.");
  Deno.copyFileSync(inProject("src/web/page/page.css"), join(outDir, ASSET_FILES.style));
}
