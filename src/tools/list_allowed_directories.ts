import * as z from "zod";
import type { RootAccess } from "../base/settings.ts";
import { VERSION } from "../base/version.ts";
import { asArguments, printable } from "../base/wording.ts";
import { defineTool } from "../toolkit/tool.ts";

interface RootRecord {
  path: string;
  given?: string;
  access: RootAccess;
  available: boolean;
  problem?: string;
}

const ACCESS_WORDS: Record<RootAccess, string> = {
  write: "read-write",
  ask: "changes need approval",
  read: "read-only",
};

const NO_ROOTS = "No folder is allowed. The owner must start the server with one, or the client must offer roots.";

export const listAllowedDirectories = defineTool({
  name: "list_allowed_directories",
  summary: "The folders you may use. Call this first.",
  details: "The first folder is the workspace: relative paths start there. A root's `access` is `write`, `ask` or " +
    "`read`. One that is not `available` gives the reason, and works once that is gone.",
  input: z.object({}),
  output: z.object({
    paths: z.array(z.string()),
    roots: z.array(z.custom<RootRecord>()),
    aliases: z.custom<Record<string, string>>().optional(),
    profile: z.string(),
    roots_mode: z.string(),
    readonly: z.boolean(),
    tool_count: z.int(),
    version: z.string(),
    note: z.string().optional(),
  }),
  changes: "never",
  examples: [{ purpose: "Find the workspace", args: {} }],
  run(_args, { policy, settings, catalog }) {
    const { profile, rootsMode, readonly, aliases } = settings;
    const roots = policy.roots.map(({ real, given, access, problem }): RootRecord => ({
      path: real,
      given: given === real ? undefined : given,
      access: readonly ? "read" : access,
      available: !problem,
      problem,
    }));
    return {
      status: roots.length === 0 ? "empty" : "ok",
      paths: roots.map((root) => root.path),
      roots,
      aliases: Object.keys(aliases).length > 0 ? aliases : undefined,
      profile,
      roots_mode: rootsMode,
      readonly,
      tool_count: catalog.length,
      version: VERSION,
      note: roots.length === 0 ? NO_ROOTS : undefined,
    };
  },
  render({ status: _status, paths: _paths, roots, aliases = {}, note, ...server }) {
    const aliasLines = Object.entries(aliases).map(([name, folder]) => `alias ${name} = ${printable(folder)}`);
    return [...note ? [note] : roots.map(rootLine), ...aliasLines, asArguments(server)].join("\n");
  },
});

function rootLine({ path, given, access, problem }: RootRecord, index: number): string {
  const facts = [
    index === 0 && "workspace",
    ACCESS_WORDS[access],
    given && `also ${printable(given)}`,
    problem && `unavailable: ${problem}`,
  ];
  return `${printable(path)} (${facts.filter(Boolean).join(", ")})`;
}
