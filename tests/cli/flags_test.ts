import assert from "node:assert/strict";
import { StartError } from "../../src/base/errors.ts";
import { DAY, DEFAULT_SETTINGS } from "../../src/base/settings.ts";
import { readCommandLine } from "../../src/cli/command_line.ts";
import { SERVER_FLAGS } from "../../src/cli/flags.ts";
import { addRoot } from "../../src/cli/invocation.ts";
import { Scene } from "../support/scenario.ts";

const read = async (...args) =>
  (await readCommandLine(args, SERVER_FLAGS, (it, word) => addRoot(it.settings, word, "write"))).settings;
const writable = (...paths) => paths.map((path) => ({ path, access: "write" }));

const ACCEPTED = {
  "a --confirm=writes b": { roots: writable("a", "b"), confirm: "writes" },
  "--confirm writes a": { roots: writable("a"), confirm: "writes" },
  "a -confirm destructive -bak": { roots: writable("a"), confirm: "destructive", bak: true },
  "--readonly -- --bak": { roots: writable("--bak"), readonly: true },
  "--readonly --readonly=false --bak false": {},
  "--read-root r --ask-root=k a --allowed-paths b,c": {
    roots: [...writable("a", "b", "c"), { path: "r", access: "read" }, { path: "k", access: "ask" }],
  },
  "--alias D=/x=y --alias=E=/e": { aliases: { D: "/x=y", E: "/e" } },
  "--roots-mode union --profile strict --landlock off": { rootsMode: "union", profile: "strict", landlock: "off" },
  "--deny *.{a,b} --deny c": { rules: ["*.{a,b}", "c"].map((pattern) => ({ pattern, level: "protected" })) },
  "--allow-secret .env --allow-secrets": { allowedSecrets: [".env"], allowAllSecrets: true },
  "--disable-tools help,read_file": { disabledTools: ["help", "read_file"] },
  "--mutation-budget 0 --auto-occ block": { mutationBudget: 0, autoOcc: "block" },
  "--backup-dir s --backup-max-count 5": { backupDir: "s", backupMaxCount: 5 },
  "--backup-max-age 72h --trash-max-age 7": { backupMaxAge: 3 * DAY, trashMaxAge: 7 * DAY },
  "--backup-max-age 1h30m0s --trash-max-age 2w": { backupMaxAge: 5_400_000, trashMaxAge: 14 * DAY },
  "--backup-max-size 1.5gb --max-response-size 4096": { backupMaxSize: 1.5 * 1024 ** 3, maxResponseSize: 4096 },
  "--max-search-results 3 --max-list-items 4": { maxSearchResults: 3, maxListItems: 4 },
  "--compact-mode --line-numbers --output text": { compact: true, lineNumbers: true, output: "text" },
  "--fallback-encoding UTF8": { fallbackEncoding: "utf-8" },
  "--debug": { logLevel: "debug" },
  "--log-level error --cache-size 1MB --risk-threshold-high 9 --vscode-api a": {
    logLevel: "error",
    roots: writable("a"),
  },
};

for (const [line, changes] of Object.entries(ACCEPTED)) {
  Deno.test(`the command line reads ${line}`, async () => {
    assert.deepEqual(await read(...line.split(" ")), { ...DEFAULT_SETTINGS, ...changes });
  });
}

const refuses = (args, pattern) =>
  assert.rejects(read(...args), (error) => error instanceof StartError && pattern.test(error.message));

const REFUSED = {
  "--read-onyl": /--read-onyl.*--readonly/,
  "--profile=strcit": /--profile.*"strcit".*mean strict/,
  "--deny": /--deny.*missing/,
  "--deny --readonly": /--deny.*missing/,
  "--deny !keep": /!keep.*no exceptions/,
  "--deny #a": /comment/,
  "--readonly=maybe": /"maybe".*true or false/,
  "--mutation-budget -1": /"-1".*whole number/,
  "--max-list-items 0": /at least 1/,
  "--max-response-size 40XB": /"40XB".*40KB/,
  "--max-response-size 40": /least is 512B/,
  "--backup-max-age 3y": /"3y".*72h/,
  "--backup-dir=": /--backup-dir.*empty/,
  "--read-root=": /--read-root.*empty/,
  "--alias a/b=c": /one path segment/,
  "--disable-tools read_fiel": /"read_fiel".*mean read_file/,
  "--fallback-encoding klingon": /"klingon"/,
  "--hooks-enabled": /--hooks-enabled.*never run/,
  "--insecure-open": /--insecure-open.*name the folders/,
  "": /empty/,
};

for (const [line, pattern] of Object.entries(REFUSED)) {
  Deno.test(`the command line refuses "${line}"`, () => refuses(line.split(" "), pattern));
}

const rulesFile = (...rules) => JSON.stringify({ version: 1, rules });

Deno.test("a rules file joins --deny, with or without a BOM", async () => {
  const rule = { pattern: "*.log", level: "append_only" };
  await using t = new Scene({ "rules.json": `\ufeff${rulesFile(rule)}` });
  const flag = `--file-security-config=${t.at("rules.json")}`;
  const settings = await read("--deny=a", flag);
  assert.deepEqual(settings.rules, [{ pattern: "a", level: "protected" }, rule]);
  assert.equal(settings.rulesFile, t.at("rules.json"));
  await refuses([flag, flag], /twice/);
});

Deno.test("an invalid rules file is refused by its bad value", async () => {
  await using t = new Scene();
  const flag = `--file-security-config=${t.at("rules.json")}`;
  await refuses([flag], /rules\.json/);
  await refuses([`--file-security-config=${t.root}`], /not a regular file/);
  for (
    const [content, pattern] of [
      ["{", /not JSON/],
      ["[]", /an object/],
      ['{"version":2,"rules":[]}', /2 is not a known version/],
      ['{"version":1}', /list of rules/],
      [rulesFile({ pattern: "a", level: "hiden" }), /rules\[0\]\.level.*"hiden".*mean hidden/],
      [rulesFile({ pattern: "a", level: "hidden" }, { pattern: "!b", level: "normal" }), /rules\[1\]\.pattern.*"!b"/],
      [rulesFile({ patern: "a", level: "hidden" }), /"patern".*mean pattern/],
      [rulesFile({ level: "hidden" }), /pattern: A missing value/],
    ]
  ) {
    t.write({ "rules.json": content });
    await refuses([flag], pattern);
  }
});
