// Whether the review page opens and scrolls without a stall, in headless Chromium.
/// <reference lib="dom" />
import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium, type Page } from "playwright-core";
import { programOnPath } from "../../src/broker/programs/installed.ts";
import { type Project, projectsOf } from "./history_rows.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";

const FILES = 5000;
const LINES = 50_000;
const SCROLL = { frames: 150, pixels: 400 };

const large = new WeakMap<Stage, Promise<Project>>();

/** Its first change is to 5,000 files, and its second has a diff of 50,000 lines. */
function largeChanges(stage: Stage): Promise<Project> {
  const make = async (): Promise<Project> => {
    const [root, store] = [stage.folder(), stage.folder()];
    const line = (name: string, number: number): string => `export const ${name}${number} = "${number}"; // A note.\n`;
    for (let number = 0; number < FILES; number++) {
      Deno.writeTextFileSync(join(root, `${number}.ts`), line("small", number));
    }
    Deno.writeTextFileSync(
      join(root, "long.ts"),
      Array.from({ length: LINES / 2 }, (_, number) => line("long", number)).join(""),
    );
    await using client = await stage.ours([root], store);
    for (const find of ["small", "long"]) {
      await client.call("project_replace", { path: root, find, replace: "next", max_files: FILES });
    }
    return { root, store };
  };
  if (!large.has(stage)) large.set(stage, make());
  return large.get(stage)!;
}

/** Opens a view, and gives the time until `text` shows and the longest frame while it scrolls. */
async function visit(
  stage: Stage,
  { root, store }: Project,
  route: string,
  text: string,
): Promise<{ open: number; frame: number }> {
  const executablePath = programOnPath("chromium", () => true);
  assert.ok(executablePath, "This row needs chromium on PATH.");
  await using review = stage.spawn(["review", "--no-open", root], store);
  const reader = review.stdout.getReader();
  const address = new TextDecoder().decode((await reader.read()).value).trim().split(" ").at(-1)!;
  await reader.cancel();
  await using browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(address + route);
  await page.getByText(text).first().waitFor();
  return { open: performance.now() - start, frame: await longestFrame(page) };
}

function longestFrame(page: Page): Promise<number> {
  return page.evaluate(async ({ frames, pixels }) => {
    let longest = 0;
    for (let frame = 0; frame < frames; frame++) {
      const start = performance.now();
      document.querySelector("main")!.scrollBy(0, pixels);
      await new Promise(requestAnimationFrame);
      longest = Math.max(longest, performance.now() - start);
    }
    return longest;
  }, SCROLL);
}

function rowsFor(id: string, what: string, route: string, text: string): Row[] {
  let visited: ReturnType<typeof visit> | undefined;
  const figure = (name: "open" | "frame"): Row["measure"] => async (stage) => {
    visited ??= visit(stage, await largeChanges(stage), route, text);
    return { ours: (await visited)[name] };
  };
  return [
    { id, work: `Open ${what} in the review page`, limit: 3000, measure: figure("open") },
    { id: `${id}-scroll`, work: "The longest frame while that scrolls", limit: 200, measure: figure("frame") },
  ];
}

export const REVIEW_ROWS: readonly Row[] = [
  {
    id: "review-history",
    work: "Open the review page with 20,000 changes",
    limit: 3000,
    measure: async (stage) => ({
      ours: (await visit(stage, (await projectsOf(stage))[0], "", "Show older changes")).open,
    }),
  },
  ...rowsFor("review-files", "a change of 5,000 files", "#change=b1", "A note."),
  ...rowsFor("review-lines", "a diff of 50,000 lines", "#change=b2", "A note."),
];
