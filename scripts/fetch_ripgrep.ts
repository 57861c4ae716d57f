import { join } from "node:path";
import { type Build, PACKAGE_VERSION, readVerified } from "../src/broker/ripgrep/builds.ts";

/** A build's verified bytes. Deno fetches its package from the configured registry, unless it is cached. */
export async function fetchRipgrep(build: Build): Promise<Uint8Array> {
  const id = `${build.npmPackage}@${PACKAGE_VERSION}`;
  const args = ["info", "--quiet", "--json", "--no-config", "--no-lock", "--node-modules-dir=none", `npm:${id}`];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  const folder = success && JSON.parse(new TextDecoder().decode(stdout)).npmPackages?.[id]?.localPath;
  if (!folder) throw new Error(`${id} could not be fetched. Check that the npm registry can be reached.`);
  const bytes = readVerified(join(folder, "bin", build.file), build);
  if (!bytes) throw new Error(`${id} does not have the pinned SHA-256 sum. Delete ${folder} and try again.`);
  return bytes;
}
