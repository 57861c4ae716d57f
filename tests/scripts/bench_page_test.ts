import assert from "node:assert/strict";
import { PERFORMANCE_PAGE, withFigures } from "../../scripts/bench/page.ts";

Deno.test("writing figures changes only the rows that ran, and adds a new row in its place", () => {
  const page = Deno.readTextFileSync(PERFORMANCE_PAGE);
  const [before, after] = [page.split("<!-- bench:start")[0], page.split("bench:end -->")[1]];
  const kept = page.match(/^\| edit .*/m)[0];
  const written = withFigures(page, ["read", "new", "edit"], ["| new | $& |", "| read | 1 ms |"]);
  assert.ok(written.startsWith(before) && written.endsWith(after));
  assert.ok(written.includes(`--- |\n| read | 1 ms |\n| new | $& |\n${kept}\n\n<!-- bench:end`));
  assert.throws(() => withFigures("# Performance\n", ["read"], []), /markers/);
});
