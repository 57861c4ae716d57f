import * as z from "zod";
import { fileChangeParameters } from "../../operations/parameters.ts";

export const input = z.object({
  action: z.enum(["stats", "help", "artifact"]).default("stats"),
  topic: z.string().optional().meta({ help: "For `help`. Leave it out to list the guides." }),
  sub_action: z.enum(["capture", "write", "info"]).default("info").meta({ help: "For `artifact`." }),
  content: z.string().optional().meta({ help: "The text to `capture`." }),
  path: z.string().optional().meta({ help: "Where to `write` it." }),
  ...fileChangeParameters,
});

export type ServerInfoArguments = z.output<typeof input>;
