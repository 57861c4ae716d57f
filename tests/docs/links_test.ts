import assert from "node:assert/strict";
import fs from "node:fs";
import { posix } from "node:path";
import { PROJECT } from "../support/server.ts";
import { filesIn, PAGES, read } from "./pages.ts";

const withoutCodeBlocks = (page) => read(page).replace(/^```.*?^```$/gms, "");
const exists = (file) => fs.existsSync(`${PROJECT}${file}`);

/** A page's anchors, as GitHub makes them from its headings. */
function anchorsOf(page) {
  const headings = withoutCodeBlocks(page).match(/(?<=^#+ ).+/gm) ?? [];
  return headings.map((heading) => heading.toLowerCase().replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
}

function relativeLinksOf(page) {
  const links = withoutCodeBlocks(page).replace(/`[^`\n]*`/g, "").match(/(?<=\]\()[^)\s]+/g) ?? [];
  return links.filter((link) => !/^[a-z]+:/.test(link)).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, anchor, file: path ? posix.join(posix.dirname(page), path) : page };
  });
}

Deno.test("every relative link and anchor in the docs resolves", () => {
  const isBroken = ({ file, anchor }) => !exists(file) || anchor && !anchorsOf(file).includes(anchor);
  const broken = PAGES.flatMap((page) => relativeLinksOf(page).filter(isBroken).map(({ link }) => `${page}: ${link}`));
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page", () => {
  const linked = ["README.md", ...relativeLinksOf("README.md").map(({ file }) => file)];
  assert.deepEqual(PAGES.filter((page) => !linked.includes(page)), []);
});

Deno.test("every page that the code mentions exists", () => {
  const missing = ["src", "scripts", "tests"].flatMap((folder) => filesIn(folder, ".ts")).flatMap((file) => {
    const pages = read(file).match(/docs\/(guide|reference|internals)\/[\w-]+\.md/g) ?? [];
    return pages.filter((page) => !exists(page)).map((page) => `${file}: ${page}`);
  });
  assert.deepEqual(missing, []);
});
