import type { RuleLevel } from "../base/settings.ts";

/** The strictest rule over a path, and who made it. */
export interface Restriction {
  level: RuleLevel;
  source: "owner" | "git" | "secret" | "server";
}

interface PathInfo {
  /** Absolute, with no link before the last segment. */
  readonly real: string;
  /** Absolute, as the caller spelled it. */
  readonly given: string;
  /** For results: relative to the workspace when inside it, else absolute. */
  readonly shown: string;
  readonly restriction?: Restriction;
}

declare const checked: unique symbol;

/** A path that the policy has checked. The functions in disk/ take no other kind. */
export type AllowedPath = PathInfo & { readonly [checked]: true };

/** For policy/ alone. */
export function grant(info: PathInfo): AllowedPath {
  return info as AllowedPath;
}
