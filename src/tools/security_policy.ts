import * as z from "zod";
import { asArguments } from "../base/wording.ts";
import { defineTool } from "../toolkit/tool.ts";

export const securityPolicy = defineTool({
  name: "security_policy",
  summary: "Which fences hold, and whether the owner set rules.",
  details: "It never says which rules. `secrets` is `protected`, `some_allowed` or `allowed`. `fences` tells what " +
    "holds beside the path policy, and `notes` says why a fence is off.",
  input: z.object({}),
  output: z.object({
    rules_active: z.boolean(),
    secrets: z.string(),
    readonly: z.boolean(),
    confirm: z.string(),
    fences: z.custom<{ deno_permissions: boolean; landlock: boolean }>(),
    network_allowed: z.boolean(),
    notes: z.array(z.string()).optional(),
  }),
  changes: "never",
  examples: [{ purpose: "See what protects this machine", args: {} }],
  run(_args, { policy, settings, fences: { denoPermissions, landlock, networkAllowed, notes } }) {
    const { allowAllSecrets, allowedSecrets, readonly, confirm } = settings;
    return {
      status: "ok",
      rules_active: policy.hasOwnerRules,
      secrets: allowAllSecrets ? "allowed" : allowedSecrets.length > 0 ? "some_allowed" : "protected",
      readonly,
      confirm,
      fences: { deno_permissions: denoPermissions, landlock },
      network_allowed: networkAllowed,
      notes: notes.length > 0 ? notes : undefined,
    };
  },
  render: ({ status: _, fences, network_allowed, notes = [], ...rules }) =>
    [asArguments(rules), `fences: ${asArguments(fences)}`, asArguments({ network_allowed }), ...notes].join("\n"),
});
