// The platform and the roots, as plain values.
import type { RootAccess } from "./settings.ts";

/** One row of the mount table. */
export interface Mount {
  point: string;
  type: string;
  source: string;
  options: string;
  /** The folder of the source that a bind mount shows. */
  subfolder?: string;
}

/** A part of the disk that treats letter case in one way: a mount, or a folder that differs from its parent. */
export interface Volume {
  top: string;
  /** Undefined until a probe has told. */
  ignoresCase?: boolean;
}

/** The platform as a value, so that the path logic of every OS runs on any machine. */
export interface Machine {
  os: "linux" | "darwin" | "windows";
  home?: string;
  /** Empty where there is no mount table. */
  mounts: Mount[];
  /** Outermost first. Absent until the roots are known. */
  volumes?: Volume[];
  /** Set inside WSL. */
  wslDistro?: string;
}

export interface Root {
  /** Absolute and normal, with its links unresolved. */
  given: string;
  /** With every link resolved. Equals `given` while the root is missing. */
  real: string;
  access: RootAccess;
  /** The device that the root was last usable on. */
  device?: number;
  /** Why the root cannot be used now, such as "does not exist". */
  problem?: string;
}
