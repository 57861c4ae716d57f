import * as z from "zod";
import type { Root } from "../base/machine.ts";
import type { RootAccess } from "../base/settings.ts";
import { VERSION } from "../base/version.ts";
import { asArguments, printable } from "../base/wording.ts";
import { defineTool } from "../toolkit/tool.ts";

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
  returns: {
    paths: "string[]",
    roots: "object[]",
    aliases: "object",
    profile: "string",
    roots_mode: "string",
    readonly: "boolean",
    tool_count: "integer",
    version: "string",
    note: "string",
  },
  changes: "never",
  examples: [{ purpose: "Find the workspace", args: {} }],
  run(_args, { policy, settings, catalog }) {
    const { profile, rootsMode, readonly, aliases } = settings;
    const roots = policy.roots.map((root) => readonly ? { ...root, access: "read" as const } : root);
    const server = { profile, roots_mode: rootsMode, readonly, tool_count: catalog.length, version: VERSION };
    const aliasLines = Object.entries(aliases).map(([name, folder]) => `alias ${name} = ${printable(folder)}`);
    const note = roots.length === 0 ? NO_ROOTS : undefined;
    return {
      text: [...note ? [note] : roots.map(rootLine), ...aliasLines, asArguments(server)].join("\n"),
      data: {
        status: note ? "empty" : "ok",
        paths: roots.map((root) => root.real),
        roots: roots.map(({ real, given, access, problem }) => ({
          path: real,
          given: given === real ? undefined : given,
          access,
          available: !problem,
          problem,
        })),
        aliases: aliasLines.length > 0 ? aliases : undefined,
        ...server,
        note,
      },
    };
  },
});

function rootLine({ real, given, access, problem }: Root, index: number): string {
  const facts = [
    index === 0 && "workspace",
    ACCESS_WORDS[access],
    given !== real && `also ${printable(given)}`,
    problem && `unavailable: ${problem}`,
  ];
  return `${printable(real)} (${facts.filter(Boolean).join(", ")})`;
}
