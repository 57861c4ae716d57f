import assert from "node:assert/strict";
import { forEachChange, only, placeOf } from "./support/trial.ts";

forEachChange("whichever call fails, an error means that nothing changed", async (trial) => {
  for (const point of trial.points) {
    const where = `failing ${placeOf(point)}`;
    const { result: { error }, points } = await trial.run(only(point, "fail"));
    assert.equal(points[point.index].label, point.label);
    if (error) {
      assert.equal(error.code, "IO", `${where}: ${error.message}`);
      trial.assertTree("old", where);
    }
    assert.equal(await trial.judge(where), error ? "old" : "new", where);
  }
  assert.ok(trial.outcomes.old >= 20, JSON.stringify(trial.outcomes));
});
