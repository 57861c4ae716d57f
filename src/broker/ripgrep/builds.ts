// The builds of ripgrep that may be run. A new version needs new sums, and the tests of what it logs.
import { sha256 } from "../../text/hash.ts";

export const PACKAGE_VERSION = "1.18.0";

export interface Build {
  npmPackage: string;
  /** Its name in the package's bin folder, and beside the bundle. */
  file: string;
  sha256: string;
}

function build(platform: string, sum: string): Build {
  return {
    npmPackage: `@vscode/ripgrep-${platform}`,
    file: platform.startsWith("win32") ? "rg.exe" : "rg",
    sha256: sum,
  };
}

/** By Deno's name for the target. */
export const BUILDS: ReadonlyMap<string, Build> = new Map(Object.entries({
  "x86_64-unknown-linux-gnu": build("linux-x64", "193906679498de4d939345b937fa24e0e69a03c244bd70c859f5e41232713f21"),
  "aarch64-unknown-linux-gnu": build("linux-arm64", "e152ea689d6e8420357e592f0d8253b96476c164118ca3e6e13074fa1705ddda"),
  "x86_64-apple-darwin": build("darwin-x64", "f999495980a5e6f1e7d26461ef5768b4013a62df610ed7d77a8b2de247a5b228"),
  "aarch64-apple-darwin": build("darwin-arm64", "6ef40346bf31fcce79d9614c7745c198542925a0c7d4911e1ffe794c53392ac1"),
  "x86_64-pc-windows-msvc": build("win32-x64", "f9dde63498b3193f098355dbec97af99dc4f6b8fa0df5ed04114a03012c042cb"),
  "aarch64-pc-windows-msvc": build("win32-arm64", "0015ba7dfb2d8b62c39332d64e50c6e85f75230125e10c50a950ed14995c79bf"),
}));

const LARGEST_BUILD = 16 * 1024 * 1024;

/** The file's bytes, if it exists and is exactly this build. */
export function readVerified(path: string, expected: Build): Uint8Array | undefined {
  try {
    const { isFile, size } = Deno.statSync(path);
    if (!isFile || size > LARGEST_BUILD) return undefined;
    const bytes = Deno.readFileSync(path);
    return sha256(bytes) === expected.sha256 ? bytes : undefined;
  } catch {
    return undefined;
  }
}
