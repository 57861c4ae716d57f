import assert from "node:assert/strict";
import { checkNewName } from "../../../src/policy/names.ts";
import { LINUX, MACOS, r, resolverOn } from "./machines.ts";
import { all, table } from "./table.ts";

const [COMPOSED, DECOMPOSED] = ["caf\u00e9", "cafe\u0301"];
const MAC_DISK = {
  "/tmp": { link: "private/tmp" },
  "/private/tmp/p/Main.ts": {},
  [`/private/tmp/p/${DECOMPOSED}`]: {},
};
const rules = [{ pattern: `${COMPOSED}.txt`, level: "protected" }, { pattern: "/tmp/p/held", level: "read_only" }];

for (const root of ["/tmp/p", "/private/tmp/p"]) {
  table(
    `macOS: the root ${root} is reached in either spelling, case and Unicode form`,
    resolverOn(MACOS, [root], MAC_DISK, { rules }),
    [
      ...all(["main.TS", "/tmp/p/Main.ts", "/private/tmp/p/Main.ts", "/TMP/P/main.ts"], "/private/tmp/p/Main.ts"),
      ...all([COMPOSED, DECOMPOSED], `/private/tmp/p/${DECOMPOSED}`),
      ...all(["/tmp/q", "/tmp/p2", `${DECOMPOSED.toUpperCase()}.txt`], "NOT_ALLOWED"),
    ],
  );
}

table(
  "macOS: an absolute rule holds under both spellings of its root",
  resolverOn(MACOS, ["/tmp/p"], MAC_DISK, { rules }),
  all(["/tmp/p/held", "/private/tmp/p/HELD"], "NOT_ALLOWED"),
);

const twins = Object.fromEntries(
  [`one/${DECOMPOSED}`, `two/${COMPOSED}`, `two/${DECOMPOSED}`, "many/\u212b", "many/A\u030a"].map((
    name,
  ) => [`/home/u/${name}`, {}]),
);
const resolve = resolverOn(LINUX, ["/home/u"], twins, { aliases: { Docs: "~/docs", Away: "/srv" } });

table("Linux: a missing name means its one twin in another Unicode form", resolve, [
  [`one/${COMPOSED}`, `/home/u/one/${DECOMPOSED}`],
  ...[`two/${COMPOSED}`, `two/${DECOMPOSED}`, "many/\u00c5"].map((name) => [name, `/home/u/${name}`]),
]);

table("Linux: home, aliases and file URLs work, and Windows paths do not", resolve, [
  ...all(["~/docs/a b", "Docs/a b", "file:///home/u/docs/a%20b", "//home/u/./docs/a b/"], "/home/u/docs/a b"),
  ...["~x", "nul", "a.", r`a\b`, "constructor"].map((name) => [name, `/home/u/${name}`]),
  ["./Docs", "/home/u/Docs"],
  ...all([r`C:\x`, "c:/x", "file:///c%3A/x", r`\\server\share`, "Away/x", "/home/u2", "/HOME/u"], "NOT_ALLOWED"),
  ...all(["", "a\0b", "\ud800", "file:///home/u/%00", "file:///home/u/%zz"], "VALIDATION"),
]);

Deno.test("a new name may hold no control or direction-override character", () => {
  for (const name of ["a\nb", "a\x7f", "a\u0085", "a\u202egpj.exe", "a\u2066"]) {
    assert.throws(() => checkNewName(name), { code: "NOT_ALLOWED" });
  }
  for (const name of ["שלום", "👩\u200d💻", "a b"]) assert.doesNotThrow(() => checkNewName(name));
});
