import assert from "node:assert/strict";
import * as fc from "fast-check";
import { crash } from "./support/child.ts";
import { forEachChange, only, placeOf } from "./support/trial.ts";

forEachChange("a real SIGKILL leaves what the modelled death does", async (trial) => {
  const { changer, row: { name, before, call }, points } = trial;
  const intent = points.findIndex(({ label }) => label.startsWith("INSERT INTO unfinished"));
  const candidates = points.slice(intent + 2).filter((point) => point.changes);
  const [point] = await fc.sample(fc.noBias(fc.constantFrom(...candidates)), { numRuns: 1, seed: name.length });

  await trial.run(only(point, "die"));
  const modelled = await trial.judge(`dying at ${placeOf(point)}`);
  trial.reset();
  await crash({ place: changer, before, call, at: point.index });
  assert.equal(await trial.judge(`SIGKILL at ${placeOf(point)}`), modelled);
});
