// What programs and configs are written against: the catalogs, the help and the library's exports.
import assert from "node:assert/strict";
import fs from "node:fs";
import * as library from "../../mod.ts";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { PROJECT } from "../support/server.ts";

const PROFILES = ["strict", "ultra", "reference"];
/** The most characters in the names, descriptions and input schemas, which a client loads into every conversation. */
const LARGEST_CATALOG = { strict: 14_000, ultra: 24_000, reference: 14_000 };
const frozen = (name) => JSON.parse(fs.readFileSync(`${PROJECT}tests/fixtures/surface_0.1.0/${name}.json`, "utf8"));
const namesIn = (help) => help.match(/--[a-z][a-z-]+|(?<=^ {2})[a-z]+(?= )/gm);

/** Compares with the snapshot. `deno task snapshot` writes it again, after a change that is meant. */
function assertSnapshot(name, text) {
  const file = `${PROJECT}tests/fixtures/surface/${name}`;
  if (Deno.env.get("FENCEFS_SNAPSHOT")) fs.writeFileSync(file, text);
  assert.equal(
    text,
    fs.readFileSync(file, "utf8"),
    `${name} has changed. If that is meant, run \`deno task snapshot\`.`,
  );
}

/** A schema may gain optional properties and values, and lose nothing. */
function assertExtends(now, released, where, { isInput }) {
  assert.equal(now?.type, released.type, where);
  assert.deepEqual(now.default, released.default, `${where}: the default`);
  for (const value of released.enum ?? []) assert.ok(now.enum?.includes(value) ?? true, `${where} lost ${value}`);
  if (isInput) {
    for (const name of now.required ?? []) assert.ok(released.required?.includes(name), `${where} requires ${name}`);
  }
  if (released.items) assertExtends(now.items, released.items, `${where}[]`, { isInput });
  for (const [name, inner] of Object.entries(released.properties ?? {})) {
    assertExtends(now.properties?.[name], inner, `${where}.${name}`, { isInput });
  }
}

for (const profile of PROFILES) {
  const flags = [`--profile=${profile}`, ...profile === "ultra" ? ["--shell"] : []];
  scenario(`the ${profile} catalog matches its snapshot, and keeps all that was released`, { flags }, ({ server }) => {
    assertSnapshot(`${profile}.json`, `${JSON.stringify(server.tools, null, 1)}\n`);
    const size = server.tools
      .reduce(
        (sum, { name, description, inputSchema }) => sum + (name + description + JSON.stringify(inputSchema)).length,
        0,
      );
    assert.ok(size <= LARGEST_CATALOG[profile], `The ${profile} catalog has ${size} characters.`);
    for (const { name, inputSchema, outputSchema } of frozen(profile)) {
      const tool = server.tools.find((tool) => tool.name === name);
      assertExtends(tool?.inputSchema, inputSchema, name, { isInput: true });
      assertExtends(tool.outputSchema, outputSchema, `${name}'s result`, { isInput: false });
    }
  });
}

Deno.test("the help matches its snapshot, and keeps every released flag and command", () => {
  const { stdout } = runProgram(["--help"]);
  assertSnapshot("help.txt", stdout);
  assert.deepEqual(frozen("help").filter((name) => !namesIn(stdout).includes(name)), []);
});

Deno.test("the library exports what it did", () => {
  assert.deepEqual(Object.keys(library), ["registerTools"]);
});
