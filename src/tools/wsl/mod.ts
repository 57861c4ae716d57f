import * as z from "zod";
import { changeParameters, diffParameters } from "../../operations/parameters.ts";
import type { Output } from "../../toolkit/output.ts";
import { changeOutput, isChangeReport, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { status, translate } from "./sides.ts";

const input = z.object({
  action: z.enum(["status", "translate", "sync"]).default("status"),
  path: z.string().optional().describe("translate: a Windows or Linux path"),
  wsl_path: z.string().optional().describe("sync: one folder or file"),
  windows_path: z.string().optional().describe("sync: the other"),
  direction: z.enum(["wsl_to_windows", "windows_to_wsl", "bidirectional"]).default("wsl_to_windows"),
  filter_pattern: z.string().optional().meta({ help: "Sync only these files: globs or suffixes, between commas." }),
  ...changeParameters,
  ...diffParameters,
});

const output = changeOutput.extend({
  side: z.string(),
  distros: z.array(z.string()),
  mounts: z.array(z.custom<{ wsl_path: string; windows_path?: string; type: string }>()),
  wsl_path: z.string(),
  windows_path: z.string(),
  copied: z.int(),
  identical: z.int(),
  skipped: z.int(),
}).partial();

export type WslArguments = z.output<typeof input>;
export type WslResult = Output<typeof output>;

export const wsl = defineTool({
  name: "wsl",
  summary: "Between Windows and WSL: show which side this is, translate a path, or sync two folders.",
  details: "`status` gives the side, the mounted drives, and the distros that this server runs in or has roots in. " +
    "`translate` gives both spellings of a path, without looking at the disk.\n\n" +
    "`sync` copies the files whose bytes differ, as one change, and deletes nothing. One way, the source wins. " +
    "With `bidirectional` the newer file wins. Both ends must be inside roots, on any OS. Ignore files do not apply. " +
    "Links, secrets, `.git`, names that the other side cannot hold and whatever a rule covers are skipped and " +
    "named, and then the status is `partial`.",
  input,
  output,
  changes: "sometimes",
  onlyReads: ({ action }) => action !== "sync",
  destructive: true,
  idempotent: true,
  examples: [
    { purpose: "See which side the server runs on.", args: { action: "status" } },
    { purpose: "Spell a path for both sides.", args: { action: "translate", path: "C:\\Users\\Public" } },
    {
      purpose: "Copy the TypeScript files that differ.",
      args: { action: "sync", wsl_path: "src", windows_path: "mirror", filter_pattern: "*.ts" },
    },
  ],
  load: () => import("./sync.ts"),
  run(args, context, { sync }): WslResult | Promise<WslResult> {
    if (args.action === "sync") return sync(args, context);
    return args.action === "status" ? status(context.policy) : translate(args.path, context);
  },
  render(result, { action }) {
    if (isChangeReport(result)) return renderChange(result);
    const { status: _, ...fields } = result;
    if (action === "translate") return Object.entries(fields).map(([name, value]) => `${name}: ${value}`).join("\n");
    const { side, distros = [], mounts = [], note } = fields;
    const lines = mounts.map((mount) => `${mount.windows_path} is ${mount.wsl_path} (${mount.type})`);
    return [`side: ${side}`, `distros: ${distros.join(", ") || "none known"}`, ...lines, note].join("\n");
  },
});
