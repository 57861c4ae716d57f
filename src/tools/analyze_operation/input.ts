import * as z from "zod";

export const input = z.object({
  operation: z.enum(["file", "write", "edit", "delete", "optimize"]),
  path: z.string(),
  content: z.string().optional().meta({ help: "For write." }),
  old_text: z.string().optional().meta({ help: "For edit." }),
  new_text: z.string().optional().meta({ help: "For edit." }),
});

export type AnalyzeOperationArgs = z.output<typeof input>;
