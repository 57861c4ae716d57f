import assert from "node:assert/strict";
import { compileGlobs } from "../../src/text/glob/glob.ts";

async function matching(glob, paths, options) {
  const candidates = paths.map((path) => ({ relative: path.replace(/\/$/, ""), isFolder: path.endsWith("/"), path }));
  return (await compileGlobs([glob], options)).select(candidates).map(({ path }) => path);
}

for (
  const [glob, yes, no] of [
    ["*.ts", ["a.ts", "x/.y/.b.ts", "new\nline.ts"], ["a.tsx", "A.TS"]],
    ["src/*.ts", ["src/a.ts"], ["x/src/a.ts", "src/x/a.ts"]],
    ["src\\*.ts", ["src/a.ts"], ["a.ts"]],
    ["./a", ["a"], ["x/a"]],
    ["/a", ["a"], ["x/a"]],
    ["out/", ["out/", "x/out/"], ["y/out"]],
    ["**/gen/**", ["gen/", "x/gen/a"], ["agen/"]],
    ["{src/a,b}.{js,md}", ["src/a.js", "b.md"], ["a.js"]],
    ["[!a]?", ["b1"], ["a1"]],
    ["*(1).txt", ["a (1).txt"], ["a1.txt", ".txt"]],
    ["app/[id]/(shop)/[a-c]*", ["app/[id]/(shop)/b.ts"], ["app/i/(shop)/b.ts", "app/[id]/shop/b.ts"]],
    ["{{name}}.txt", ["{{name}}.txt"], ["name.txt"]],
    ["a|b", ["a|b"], ["a", "b"]],
    ["[ab]+.c", ["a+.c"], ["aa.c"]],
    ["$c++^", ["$c++^"], ["c"]],
    ["!a", ["!a"], ["b"]],
    ["[open", ["[open"], ["o"]],
    ["", [], ["a"]],
  ]
) {
  Deno.test(`the glob "${glob}" means what people mean by it`, async () => {
    assert.deepEqual(await matching(glob, [...yes, ...no]), yes);
  });
}

Deno.test("a glob can ignore letter case", async () => {
  assert.deepEqual(await matching("*.ts", ["A.TS"], { ignoreCase: true }), ["A.TS"]);
});

Deno.test("a glob that runs away is stopped", async () => {
  await assert.rejects(matching(`${"*a".repeat(20)}b`, ["a".repeat(200)]), { code: "TIMEOUT" });
});
