import assert from "node:assert/strict";
import * as fc from "fast-check";
import { toAbsolute } from "../../../src/policy/spelling.ts";
import { translate } from "../../../src/tools/wsl/sides.ts";
import { LINUX, MACOS, r, resolverOn, UBUNTU, WINDOWS, WSL } from "./machines.ts";

const RUNS = { seed: 5, numRuns: 2000 };
const STARTS = [
  "",
  "",
  "",
  "/",
  "\\",
  "C:",
  "c:/",
  "C:\\w\\",
  "\\\\?\\C:\\w\\",
  "\\\\?\\UNC\\",
  "\\\\",
  "\\\\wsl$\\Ubuntu\\",
  "/mnt/c/w/",
  "/w/",
  "~/",
  "file:///",
  "file:///c%3A/w/",
];
const PIECES = ["..", "..", ".", "", "w", "W", "w2", "in", "out", "OUT", "a b", "é", "%2e%2e", "C:", "?", "nul", "x."];
const wild = fc.tuple(
  fc.constantFrom(...STARTS),
  fc.array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom("/", "/", "\\")), { maxLength: 5 }),
).map(([start, pieces]) => start + pieces.flat().slice(0, -1).join(""));
const names = fc.array(fc.constantFrom("a", "B", "a b", "é", "50%", "#1", "[x]", "日本", "~"), {
  minLength: 1,
  maxLength: 4,
});

const PLACES = [["Windows", WINDOWS, r`C:\w`, "\\"], ["WSL", WSL, "/mnt/c/w", "/"], ["macOS", MACOS, "/w", "/"], [
  "Linux",
  LINUX,
  "/w",
  "/",
]];

for (const [name, machine, root, sep] of PLACES) {
  Deno.test(`${name}: normalising twice changes nothing`, () => {
    const normal = (path) => toAbsolute(path, { machine, base: root });
    fc.assert(
      fc.property(wild, (path) => {
        let once;
        try {
          once = normal(path);
        } catch (error) {
          return assert.match(error.code, /^(VALIDATION|NOT_ALLOWED)$/);
        }
        assert.equal(normal(once), once);
      }),
      RUNS,
    );
  });

  Deno.test(`${name}: whatever is accepted lies inside the root, past no link`, async () => {
    const resolve = resolverOn(machine, [root], {
      [`${root}${sep}in`]: { link: "." },
      [`${root}${sep}out`]: { link: "../w2" },
      [`${root}2`]: {},
    });
    let accepted = 0;
    await fc.assert(
      fc.asyncProperty(wild, async (path) => {
        const real = await resolve(path);
        if (real === "VALIDATION" || real === "NOT_ALLOWED") return;
        accepted++;
        assert.ok((real + sep).startsWith(root + sep), real);
        const inner = real.slice(root.length + 1).split(sep);
        assert.ok(!inner.includes("..") && inner[0] !== "in" && inner[0] !== "out", real);
      }),
      RUNS,
    );
    assert.ok(accepted > 200, `only ${accepted} paths were accepted`);
  });
}

for (const [name, machine, root, sep] of PLACES.slice(0, 2)) {
  Deno.test(`${name}: all spellings of a path agree`, async () => {
    const resolve = resolverOn(machine, [root], {}, { aliases: { Alias: "c:/w" } });
    await fc.assert(
      fc.asyncProperty(names, async (parts) => {
        const spellings = [
          ...[".", "Alias", "c:/W", "/mnt/c/w", "x/.."].map((start) => [start, ...parts].join("/")),
          ...[r`C:\w`, r`\\?\C:\w`].map((start) => [start, ...parts].join("\\")),
          ["file:///c%3A/w", ...parts.map(encodeURIComponent)].join("/"),
        ];
        for (const spelling of spellings) assert.equal(await resolve(spelling), [root, ...parts].join(sep), spelling);
      }),
      { ...RUNS, numRuns: 200 },
    );
  });

  Deno.test(`${name}: translating either spelling gives the same pair`, () => {
    const roots = machine === WINDOWS ? [{ real: r`${UBUNTU}\home` }] : [];
    const context = { policy: { machine, roots }, settings: { aliases: {} } };
    const starts = fc.constantFrom(["/mnt/c", "C:"], ["/home", r`${UBUNTU}\home`], ["/etc", r`${UBUNTU}\etc`]);
    fc.assert(
      fc.property(starts, names, ([linux, windows], parts) => {
        const pair = [[linux, ...parts].join("/"), [windows, ...parts].join("\\")];
        for (const path of pair) {
          const data = translate(path, context);
          assert.deepEqual([data.wsl_path, data.windows_path], pair);
        }
      }),
      { ...RUNS, numRuns: 200 },
    );
  });
}
