import * as z from "zod";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { changeParameters } from "../../operations/parameters.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

const input = z.object({
  action: z.enum(["extract", "create"]),
  path: z.string().optional().meta({ help: "The archive to extract." }),
  paths: z.array(z.string()).optional().meta({ help: "The files and folders to pack." }),
  dest_path: z.string().meta({ help: "The folder to extract into, or the .zip, .tar or .tar.gz to create." }),
  members: z.array(z.string()).optional().meta({ help: "Globs. Extract only these members, and what is in them." }),
  overwrite: z.boolean().default(false).meta({ help: "Replace files that exist." }),
  ...changeParameters,
});

function invalid(message: string): ToolError {
  return new ToolError("VALIDATION", message, "extract takes path and members. create takes paths.");
}

export const archive = defineTool({
  name: "archive",
  summary: "Extract or create a zip, tar or tar.gz. read_file lists one, or reads a member.",
  details: [
    "`extract` verifies checksums, and keeps modes and links but not times. If a member would land outside " +
    "`dest_path`, or is a link that leads outside it, the whole call is NOT_ALLOWED.",
    "`create` names members from each path's parent, so packing `src` gives `src/main.ts`. It stores links as links, " +
    "and does not obey ignore files.",
    "Both leave out secrets, `.git` and whatever else the rules protect, and then the status is `partial`. One call " +
    `packs or unpacks at most ${LIMITS.archiveContents.text}.`,
  ].join("\n\n"),
  input,
  output: changeOutput.extend({ members: z.int().optional() }),
  changes: "always",
  destructive: true,
  examples: [
    { purpose: "Pack a folder", args: { action: "create", paths: ["src"], dest_path: "src.zip" } },
    {
      purpose: "Unpack some members",
      args: { action: "extract", path: "src.zip", dest_path: "old", members: ["cart.*"] },
    },
  ],
  run: ({ action, path, paths = [], members = [], dest_path: dest, overwrite }, context) =>
    context.change(async (plan) => {
      if (action === "create") {
        if (members.length > 0) throw invalid("members cannot be used with create.");
        const sources = path ? [path, ...paths] : paths;
        if (sources.length === 0) throw invalid("paths is required.");
        return await (await import("./create.ts")).planCreate(plan, sources, dest, overwrite);
      }
      if (paths.length > 0) throw invalid("paths cannot be used with extract.");
      if (!path) throw invalid("path is required.");
      return await (await import("./extract.ts")).planExtract(plan, { path, dest, globs: members, overwrite });
    }),
  render: renderChange,
});
