// What a caller is told when the policy says no. The words never quote a rule.
import { ToolError } from "../base/errors.ts";
import type { Root } from "../base/machine.ts";
import type { Settings } from "../base/settings.ts";
import type { AllowedPath, Restriction } from "../disk/allowed_path.ts";

export function noRoots(): ToolError {
  return new ToolError(
    "ROOTS_EMPTY",
    "This server has no folder to work in.",
    "Ask the user to add a folder to the server's arguments, or to open one in the client.",
  );
}

export function outsideRoots(input: string, roots: readonly Root[]): ToolError {
  const usable = roots.filter((root) => !root.problem).map((root) => root.real).join(", ");
  const hint = usable ? `Use a path inside: ${usable}` : "No root is available. list_allowed_directories says why.";
  return new ToolError("NOT_ALLOWED", `${input} leads outside the allowed folders.`, hint);
}

export function rootUnavailable(root: Root): ToolError {
  return new ToolError(
    "NOT_FOUND",
    `The root ${root.given} is not available: ${root.problem}.`,
    "Ask the user to mend that, or use another root from list_allowed_directories.",
  );
}

export function readOnlyRoot(path: AllowedPath): ToolError {
  return new ToolError("NOT_ALLOWED", `${path.shown} is in a read-only root.`, "Work on a copy in a writable root.");
}

export function restricted(path: AllowedPath, { level, source }: Restriction): ToolError {
  if (source === "secret") {
    return new ToolError(
      "SECRET_DENIED",
      `${path.shown} is named like a secret, so it cannot be read or changed.`,
      "Ask the user for what you need, or to start the server with --allow-secret for this path.",
    );
  }
  const state = level === "append_only" ? "append-only" : level === "read_only" ? "read-only" : "protected";
  if (source === "git") {
    return new ToolError(
      "NOT_ALLOWED",
      `${path.shown} belongs to git and is ${state}.`,
      "Change a repository through git.",
    );
  }
  const hint = level === "append_only" ? "Add to it with write_file mode append." : "Leave it, or ask the user.";
  return new ToolError("NOT_ALLOWED", `${path.shown} is ${state} by the owner's rules.`, hint);
}

export function cannotMoveWhole(path: AllowedPath, reason: string): ToolError {
  return new ToolError(
    "NOT_ALLOWED",
    `${path.shown} cannot be moved or deleted: ${reason}.`,
    "Move or delete the entries inside it that you may change.",
  );
}

export function requireWritableServer(settings: Settings): void {
  if (!settings.readonly) return;
  throw new ToolError("READONLY", "This server runs with --readonly.", "Describe the change to the user instead.");
}
