import assert from "node:assert/strict";

/** One test. Each row is an input, what it must resolve to or the code that must refuse it, and perhaps an access. */
export function table(name, resolve, rows) {
  Deno.test(name, async () => {
    const found = [];
    for (const [input, , ...access] of rows) found.push([input, await resolve(input, ...access), ...access]);
    assert.deepEqual(found, rows);
  });
}

export const all = (inputs, outcome) => inputs.map((input) => [input, outcome]);

export const NOT_WINDOWS_NAMES = [
  ...["nul", "NUL", "con.txt", "aux .tar.gz", "COM1", "lpt²", "conout$", "prn/inner"],
  ...["ab:c", "ab::$DATA", ".git::$INDEX_ALLOCATION/config"],
  ...["a.", "a ", ".env.", ".git./config", "...", "a?", "a<b"],
];
