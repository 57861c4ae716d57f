import * as z from "zod";
import { asArguments } from "../base/wording.ts";
import { defineTool } from "../toolkit/tool.ts";

export const securityPolicy = defineTool({
  name: "security_policy",
  summary: "Which fences hold, and whether the owner set rules.",
  details: "It never says which rules. `secrets` is `protected`, `some_allowed` or `allowed`. `fences` tells what " +
    "holds beside the path policy, and `notes` says why a fence is off.",
  input: z.object({}),
  returns: {
    rules_active: "boolean",
    secrets: "string",
    readonly: "boolean",
    confirm: "string",
    fences: "object",
    network_allowed: "boolean",
    notes: "string[]",
  },
  changes: "never",
  examples: [{ purpose: "See what protects this machine", args: {} }],
  run(_args, { policy, settings, fences: { denoPermissions, landlock, networkAllowed, notes } }) {
    const { allowAllSecrets, allowedSecrets, readonly, confirm } = settings;
    const secrets = allowAllSecrets ? "allowed" : allowedSecrets.length > 0 ? "some_allowed" : "protected";
    const rules = { rules_active: policy.hasOwnerRules, secrets, readonly, confirm };
    const fences = { deno_permissions: denoPermissions, landlock };
    const network = { network_allowed: networkAllowed };
    return {
      text: [asArguments(rules), `fences: ${asArguments(fences)}`, asArguments(network), ...notes].join("\n"),
      data: { status: "ok", ...rules, fences, ...network, notes: notes.length > 0 ? notes : undefined },
    };
  },
});
