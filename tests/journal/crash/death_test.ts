import assert from "node:assert/strict";
import { forEachChange, only, placeOf } from "./support/trial.ts";

/** To die before a call that only looks is to die before the next one that changes something. */
const changing = (points) => points.filter((point) => point.changes);

forEachChange("a death at any step, of it, its rollback or its recovery, leaves one side", async (trial) => {
  const sides = new Map();
  const lastCommit = trial.points.findLast(({ label }) => label === "COMMIT");
  for (const point of changing(trial.points)) {
    assert.ok((await trial.run(only(point, "die"))).died);
    sides.set(point, await trial.judge(`dying at ${placeOf(point)}`));
  }
  await trial.run(({ index }) => index > lastCommit.index ? "die" : undefined);
  assert.equal(await trial.judge("dying after the last commit"), "new");
  assert.match([...sides.values()].join(" "), /^(old ?){7,}(new ?)*$/);

  // The last point on the old side leaves the most to take back, and the first on the new side the most to tidy.
  const lastOld = [...sides.keys()].findLast((point) => sides.get(point) === "old");
  const firstNew = [...sides.keys()].find((point) => sides.get(point) === "new");
  for (const first of firstNew ? [lastOld, firstNew] : [lastOld]) {
    await trial.run(only(first, "die"));
    const recovery = changing((await trial.restart(() => {})).points);
    assert.ok(first !== lastOld || recovery.length >= 4);
    for (const second of recovery) {
      await trial.run(only(first, "die"));
      assert.ok((await trial.restart(only(second, "die"))).died);
      const where = `dying at ${placeOf(first)}, and in the recovery at ${placeOf(second)}`;
      assert.equal(await trial.judge(where), sides.get(first), where);
    }
  }

  const rollback = changing((await trial.run(only(lastOld, "fail"))).points.slice(lastOld.index + 1));
  assert.ok(rollback.length >= 4);
  for (const point of rollback) {
    assert.ok((await trial.run((call) => only(lastOld, "fail")(call) ?? only(point, "die")(call))).died);
    assert.equal(await trial.judge(`dying in the rollback at ${placeOf(point)}`), "old");
  }
});
