import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { scenario } from "../support/scenario.ts";

const edit = (t, args) => t.ok("edit_file", { path: "t.csv", ...args });
const USA = { column: "country", old_text: "usa", new_text: "US" };

scenario("a column edit changes whole values in tables as people save them", {}, async (t) => {
  const tables = [
    "id,country\n1,@\n2,usage\nusa,x\n",
    '\ufeffid;note;country\r\n1;"usa;\r\nmore";@\r\n2;1,5;"@"\r\n',
    "id\tcountry\r1\t@\r",
    "Sales, 2024\n\nid,note,country\n1,é😀,@",
    'Report,,\n,,\nid,note, Country \n1,5" disk,@\n,,\n',
    "sep=|\nid|country\n1|@\r\n2|@\n",
    "country\n@\nfr\n",
  ];
  for (const table of tables) {
    t.write({ "t.csv": table.replaceAll("@", "usa") });
    await edit(t, USA);
    t.holds("t.csv", table.replaceAll("@", "US"));
  }
  t.write({ "t.csv": Buffer.from("\ufeffid\tcountry\r\n1\tusa\r\n", "utf16le") });
  await edit(t, USA);
  t.holds("t.csv", Buffer.from("\ufeffid\tcountry\r\n1\tUS\r\n", "utf16le"));

  t.write({ "t.csv": "a,b\nx1,x2\nx3,x4\n" });
  await edit(t, { column: 2, mode: "regex", pattern: "^x(\\d)$", replacement: '$1,"', start_line: 3 });
  const { data } = await edit(t, { column: "a", pattern: "x", replacement: "=x" });
  t.holds("t.csv", 'a,b\n=x1,x2\n=x3,"4,"""\n');
  assert.match(data.note, /formula: 2, from line 2/);
});

scenario("what is unclear in a table is named", {}, async (t) => {
  const refusal = async (table, code, args = USA) => {
    t.write({ "t.csv": table });
    return (await t.refused("edit_file", { path: "t.csv", ...args }, code)).message;
  };
  assert.match(await refusal("country,country\nusa,usa\n", "AMBIGUOUS"), /Columns 1 and 2/);
  assert.match(await refusal("id,land\n1,usa\n", "VALIDATION"), /has "id", "land"/);
  assert.match(await refusal('id,country\n1,usa\n"2,usa\n', "VALIDATION"), /line 3 is never closed/);
  assert.match(await refusal("id,country\n1, usa\n2,USA\n3,usa.\n", "NO_MATCH"), /blanks around them: 3, from line 2/);
  assert.match(await refusal("id,country\n1,fr\n2,x,usa\n3,fr\n", "NO_MATCH"), /shifted: 1, from line 3/);
  await refusal("id,country\n1,usa\n", "AMBIGUOUS", { ...USA, expected_replacements: 2 });

  const warning = async (old_text, new_text) => {
    t.write({ "t.csv": 'a,b\n1,"x"\n2,y\n3,"z"\nshort\n' });
    return (await edit(t, { old_text, new_text })).data.structure_warning;
  };
  assert.match(await warning('z"', "z"), /line 4 is never closed/);
  assert.match(await warning('x"', "x"), /line 2 is closed only in a later row/);
  assert.match(await warning("y", "y,"), /on line 3 is 3/);
  assert.equal(await warning("y", '"y,\nw"'), undefined);
  assert.equal(await warning("short", "brief"), undefined);
});

scenario("an outline counts a table's rows, and lines confine a regex", {}, async (t) => {
  const rows = Array.from(
    { length: 20_000 },
    (_, n) => `${n};"one\r\ntwo\r\nthree and more";${n % 4 ? "usa" : "fr"}\r\n`,
  );
  t.write({ "t.csv": `Title\r\nid;note;country\r\n${rows.join("")}`, "a.txt": "x\nx\nx\nx\n" });
  const { content } = (await t.ok("read_file", { path: "t.csv", mode: "outline" })).data;
  assert.match(content, /^3 columns, 20000 rows; separator ";"; header on line 2\n/);
  assert.match(content, /3 "country": 2 distinct, "usa" ×15000, "fr" ×5000/);

  await t.ok("edit_file", { path: "a.txt", mode: "regex", pattern: "^", replacement: "#", start_line: 2, end_line: 3 });
  await t.ok("edit_file", { path: "a.txt", pattern: "x", replacement: "$&", start_line: 3 });
  t.holds("a.txt", "x\n#x\n#$&\n$&\n");
  await t.refused(
    "edit_file",
    { path: "a.txt", mode: "regex", pattern: "^", replacement: "#", start_line: 9 },
    "NO_MATCH",
  );
});

/** Reads a table a character at a time, and shares nothing with the product. */
function readTable(text, separator) {
  const rows = [[""]];
  let isQuoted = false;
  for (let at = 0; at < text.length; at++) {
    const [character, row] = [text[at], rows.at(-1)];
    if (character === '"' && isQuoted && text[at + 1] === '"') row[row.length - 1] += text[at++];
    else if (character === '"') isQuoted = !isQuoted;
    else if (!isQuoted && character === separator) row.push("");
    else if (!isQuoted && character === "\n") rows.push([""]);
    else if (character !== "\r") row[row.length - 1] += character;
  }
  return rows.slice(0, -1);
}

scenario("a column edit agrees with another reader, and moves no other byte", {}, async (t) => {
  const value = fc.string({ unit: fc.constantFrom("a", "é", "😀", '"', ",", ";", "\n", " "), maxLength: 3 });
  const cell = fc.record({ value, isQuoted: fc.boolean() });
  const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 6 });
  const dialect = fc.tuple(fc.constantFrom(",", ";", "\t"), fc.constantFrom("\n", "\r\n"));
  const property = fc.asyncProperty(
    rows,
    dialect,
    fc.nat(2),
    value,
    async (rows, [separator, ending], column, next) => {
      const old = rows[0][column].value;
      const needsQuotes = (cell) => cell.isQuoted || cell.value.includes(separator) || /["\n]/.test(cell.value);
      const field = (cell) => needsQuotes(cell) ? `"${cell.value.replaceAll('"', '""')}"` : cell.value;
      const save = (rows) =>
        [["p", "q", "r"], ...rows.map((row) => row.map(field))].map((row) => `${row.join(separator)}\n`).join("")
          .replaceAll("\n", ending);
      const wanted = rows.map((row) =>
        row.map((cell, at) => at === column && cell.value === old ? { value: next, isQuoted: needsQuotes(cell) } : cell)
      );
      t.write({ "t.csv": save(rows) });
      await edit(t, { column: "pqr"[column], old_text: old, new_text: next });
      assert.deepEqual(
        readTable(t.read("t.csv"), separator).slice(1),
        wanted.map((row) => row.map(({ value }) => value)),
      );
      t.holds("t.csv", save(wanted));
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 80 });
});
