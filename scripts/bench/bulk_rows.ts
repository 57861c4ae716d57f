// Changes to many files, compared with `sed -i`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { run } from "./downloads.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";
import { interleave, type Trial, trial } from "./timing.ts";

const FILES = 1000;
const FILLER = "const filler = 'a line of ordinary code that no replace touches';\n".repeat(60);

/** Each round replaces the last word with a new one. All the files differ, so the store cannot deduplicate them. */
function replacing(root: string, replace: (from: string, to: string, files: string[]) => Promise<unknown>): Trial {
  const files = Array.from({ length: FILES }, (_, index) => join(root, `file${index}.ts`));
  let word = crypto.randomUUID();
  const text = (file: string): string => `// ${file}\n${FILLER}// ${word}\n`;
  for (const file of files) Deno.writeTextFileSync(file, text(file));
  return trial(
    () => {
      const oldWord = word;
      word = crypto.randomUUID();
      return replace(oldWord, word, files);
    },
    () => files.forEach((file) => assert.equal(Deno.readTextFileSync(file), text(file))),
  );
}

async function replaceBeyondSed(stage: Stage): ReturnType<Row["measure"]> {
  const root = stage.folder();
  await using client = await stage.ours([root]);
  const { ours, base } = await interleave(
    3,
    replacing(root, (find, replace) => client.call("project_replace", { path: ".", find, replace })),
    replacing(stage.folder(), async (from, to, files) => {
      await run(["sed", "-i", `s/${from}/${to}/`, ...files]);
      await run(["sync", ...files]);
    }),
  );
  return { ours: (ours - base) / FILES };
}

export const BULK_ROWS: readonly Row[] = [
  {
    id: "replace",
    work: "Replace in 1,000 files: time a file beyond `sed -i` and a sync of each",
    limit: 3,
    measure: replaceBeyondSed,
  },
];
