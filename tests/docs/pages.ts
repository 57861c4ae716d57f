import fs from "node:fs";
import { PROJECT } from "../support/server.ts";

/** The paths, from the project's top, of the files under `folder` whose names end in `suffix`. */
export function filesIn(folder, suffix) {
  const names = fs.readdirSync(`${PROJECT}${folder}`, { recursive: true }).filter((name) => name.endsWith(suffix));
  return names.map((name) => `${folder}/${name.replaceAll("\\", "/")}`).sort();
}

export const read = (file) => fs.readFileSync(`${PROJECT}${file}`, "utf8");

/** The README and every page of the docs. */
export const PAGES = ["README.md", ...filesIn("docs", ".md")];
