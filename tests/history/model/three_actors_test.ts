// An agent, a person and kills or signals share one tree: see rules.ts. `deno task test:kill ROUNDS SEED` runs it long.
import assert from "node:assert/strict";
import { Core, Process } from "./servers.ts";
import { playStory } from "./story.ts";

const ROUNDS_IN_STORY = 10;
const [longRounds, firstSeed = 1] = Deno.args.map(Number);

function modelTest(name, Server, rounds, mustSee) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const counts = {};
    for (let played = 0, seed = firstSeed; played < rounds; played += ROUNDS_IN_STORY, seed++) {
      await playStory({ Server, seed, rounds: Math.min(ROUNDS_IN_STORY, rounds - played), counts });
    }
    if (longRounds) console.log(`${rounds} rounds from seed ${firstSeed}:`, counts);
    else for (const what of mustSee) assert.ok(counts[what] > 0, `the rounds had no ${what}`);
  });
}

modelTest("nobody's work is lost when the core stops at any of its system calls", Core, longRounds ?? 100, [
  "ways back taken",
  "ways back refused",
  "signals",
  "recoveries",
  "rollbacks that left a file",
]);
modelTest("nobody's work is lost when a server gets a signal at any moment", Process, longRounds ?? 8, [
  "changes made",
]);
