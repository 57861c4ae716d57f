import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { input } from "./input.ts";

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
  returns: {
    ...CHANGE_FIELDS,
    side: "string",
    distros: "string[]",
    mounts: "object[]",
    wsl_path: "string",
    windows_path: "string",
    copied: "integer",
    identical: "integer",
    skipped: "integer",
  },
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
  async run(args, context) {
    if (args.action === "sync") return (await import("./sync.ts")).sync(args, context);
    const { status, translate } = await import("./sides.ts");
    return args.action === "status" ? status(context.policy) : translate(args.path, context);
  },
});
