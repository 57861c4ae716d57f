import { delimiter, isAbsolute, join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { isGranted, readEnv } from "../../base/permissions.ts";
import { run } from "./run.ts";

export type Installed = { path: string; version: string } | { path: string; problem: string };

/** Finds a program on PATH and asks for its version. Undefined if there is none in a folder that is `trusted`. */
export async function installedProgram(
  name: string,
  trusted: (real: string) => boolean,
): Promise<Installed | undefined> {
  const path = programOnPath(name, trusted);
  if (!path) return undefined;
  if (!isGranted({ name: "run", command: path })) return { path, problem: "Deno's --allow-run does not cover it" };
  try {
    const { code, stdout } = await run({ program: path, args: ["--version"], timeLimitMs: 5000, outputLimit: 4096 });
    const version = code === 0 && /\d+\.\d+\S*/.exec(stdout)?.[0];
    return version ? { path, version } : { path, problem: `it gave no version, and ended with code ${code}` };
  } catch (error) {
    return { path, problem: messageOf(error) };
  }
}

export function programOnPath(name: string, trusted: (real: string) => boolean): string | undefined {
  const file = Deno.build.os === "windows" ? `${name}.exe` : name;
  return (readEnv("PATH") ?? "").split(delimiter).filter(isAbsolute).map((folder) => join(folder, file))
    .find((path) => isProgram(path) && trusted(path) && trusted(Deno.realPathSync(path)));
}

function isProgram(path: string): boolean {
  try {
    if (!isGranted({ name: "read", path })) return false;
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (Deno.build.os === "windows" || ((mode ?? 0) & 0o111) !== 0);
  } catch {
    return false;
  }
}
