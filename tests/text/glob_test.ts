import assert from "node:assert/strict";
import { compileGlobs } from "../../src/text/glob/glob.ts";
import { Job } from "../../src/threads/job.ts";

async function matching(glob, paths, options) {
  const candidates = paths.map((path) => ({ relative: path.replace(/\/$/, ""), isFolder: path.endsWith("/"), path }));
  return (await compileGlobs([glob], options).select(candidates, new Job())).map(({ path }) => path);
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
    ["src/**{.js,.ts}", ["src/a.js", "src/x/a.ts"], ["a.js"]],
    ["{a,{b,c}d}", ["a", "bd", "cd"], ["b", "ad"]],
    ["v{8..11}", ["v8", "v11"], ["v1", "v12"]],
    ["*/**", ["a/b"], ["a"]],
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

Deno.test("a glob that would make a regex run away is answered", async () => {
  assert.deepEqual(await matching(`${"*a".repeat(20)}b`, ["a".repeat(200), `${"a".repeat(20)}b`]), [
    `${"a".repeat(20)}b`,
  ]);
});

Deno.test("braces that stand for too many names are refused", async () => {
  for (const glob of ["{a,b}".repeat(40), "{1..99999999999}"]) {
    await assert.rejects(matching(glob, []), { code: "VALIDATION" });
  }
});

Deno.test("a long list of entries is selected as a short one is", async () => {
  const paths = Array.from({ length: 9000 }, (_, index) => `app/${index === 7 ? "[id]" : "i"}/${index}.ts`);
  assert.deepEqual(await matching("app/[id]/*.ts", paths), ["app/[id]/7.ts"]);
});
