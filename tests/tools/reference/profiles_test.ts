import assert from "node:assert/strict";
import { readCommandLine } from "../../../src/cli/command_line.ts";
import { SERVER_FLAGS } from "../../../src/cli/flags.ts";
import { scenario } from "../../support/scenario.ts";

const words = (text) => text.split(/\s+/).sort();
const SHARED = `list_allowed_directories directory_tree list_directory search_files get_file_info read_file write_file
  edit_file create_directory move_file`;
const STRICT = `${SHARED} multi_edit apply_patch diff_files delete_file backup help security_policy`;
const CATALOGS = {
  strict: STRICT,
  ultra: `${STRICT} copy_file project_replace batch_operations analyze_operation analyze_code minify_js git
    github_issues gitlab_issues wsl server_info archive`,
  reference: `${SHARED} read_text_file read_media_file read_multiple_files list_directory_with_sizes`,
};

for (const [profile, names] of Object.entries(CATALOGS)) {
  scenario(`the ${profile} profile offers and names only its tools`, { flags: [`--profile=${profile}`] }, async (t) => {
    const { tools, client } = t.server;
    assert.deepEqual(tools.map(({ name }) => name).sort(), words(names));
    const instructions = client.getInstructions();
    assert.ok(instructions.length < 2048);
    for (const other of new Set(words(Object.values(CATALOGS).join(" "))).difference(new Set(words(names)))) {
      assert.doesNotMatch(instructions, new RegExp(`\\b${other}\\b`));
      const { hint } = await t.refused(other, {}, "TOOL_UNAVAILABLE");
      assert.ok(tools.some(({ name }) => hint.includes(name)), hint);
    }
    if (profile !== "strict") return;
    const loaded = JSON.stringify(
      tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    );
    assert.ok(loaded.length <= 14_000, `the strict catalog has ${loaded.length} characters`);
  });
}

const settingsOf = async (line) => (await readCommandLine(line.split(/\s+/), SERVER_FLAGS, () => {})).settings;

Deno.test("the reference profile's defaults yield to flags, in any order", async () => {
  const chosen = async (line) => {
    const { rootsMode, maxResponseSize } = await settingsOf(line);
    return [rootsMode, maxResponseSize];
  };
  assert.deepEqual(await chosen("--profile=reference"), ["replace", 4 * 1024 ** 2]);
  assert.deepEqual(await chosen("--roots-mode=auto --profile=reference --max-response-size=40KB"), ["auto", 40 * 1024]);
});

for (
  const line of [
    "--compact-mode --cache-size 200MB --parallel-ops 8 --log-level error --max-response-size 10MB",
    "-cache-ttl=3m -binary-threshold 1MB -vscode-api -risk-threshold-medium 30.0 -risk-occurrences-high 100 " +
    "-backup-max-age 72h -backup-max-count 50 -max-search-results 50 -max-list-items 100 -auto-occ block",
  ]
) {
  scenario(`a filesystem-ultra configuration starts: ${line.slice(0, 40)}`, { start: false }, async (t) => {
    await t.start({ roots: [], flags: [...line.split(" "), "--allowed-paths", t.root] });
    assert.deepEqual((await t.ok("list_allowed_directories")).data.paths, [t.root]);
  });
}

scenario("changes made in the reference profile can be undone", {
  files: { "a.txt": "1\n" },
  flags: ["--profile=reference"],
}, async (t) => {
  await t.ok("edit_file", { path: "a.txt", edits: [{ oldText: "1", newText: "2" }] });
  await t.ok("write_file", { path: "a.txt", content: "3\n" });
  await t.ok("create_directory", { path: "d" });
  await t.ok("move_file", { source: "a.txt", destination: "d/b.txt" });
  await t.start();
  for (let left = 4; left > 0; left--) await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});

scenario("the reference profile obeys the limiting flags", {
  files: Object.fromEntries(Array.from({ length: 90 }, (_, index) => [`file-${index}.txt`, "x"])),
  flags: ["--profile=reference", "--readonly", "--max-response-size=512", "--disable-tools=read_media_file"],
}, async (t) => {
  assert.equal(t.server.tools.length, 9);
  await t.refused("write_file", { path: "a", content: "x" }, "READONLY");
  await t.refused("directory_tree", { path: "." }, "TOO_LARGE");
  const { text, data } = await t.ok("list_directory", { path: "." });
  assert.match(text, /\[truncated/);
  assert.deepEqual(data, { content: text });
  assert.ok(JSON.stringify(data).length <= 512);
});
