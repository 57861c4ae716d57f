import { fileURLToPath } from "node:url";

/** The folder of an npm package, given as NAME@VERSION. Deno fetches it from the configured registry unless cached. */
export async function fetchPackage(id: string): Promise<string> {
  const packages = Object.values((await denoInfo(`npm:${id}`))?.npmPackages ?? {});
  // The key of a package with peer dependencies names them too.
  const folder = packages.find(({ name, version }) => `${name}@${version}` === id)?.localPath;
  if (!folder) throw new Error(`${id} could not be fetched. Check that the npm registry can be reached.`);
  return folder;
}

/** Where Deno keeps every npm package that it has fetched. */
export async function npmCache(): Promise<string> {
  const folder = (await denoInfo())?.npmCache;
  if (!folder) throw new Error("`deno info` did not name its npm cache.");
  return folder;
}

/** The packages in the project's lock file, by id. */
export async function projectPackages(): Promise<Record<string, NpmPackage>> {
  const inProject = (name: string): string => fileURLToPath(new URL(`../${name}`, import.meta.url));
  const packages = (await runInfo(["--config", inProject("deno.json"), inProject("main.ts")]))?.npmPackages;
  if (!packages) throw new Error("`deno info` did not list the project's packages.");
  return packages;
}

export interface NpmPackage {
  name: string;
  version: string;
  /** Their ids. */
  dependencies: string[];
  localPath: string;
}

interface Info {
  npmCache?: string;
  npmPackages?: Record<string, NpmPackage>;
}

function denoInfo(...subject: string[]): Promise<Info | undefined> {
  return runInfo(["--no-config", "--no-lock", "--node-modules-dir=none", ...subject]);
}

async function runInfo(words: string[]): Promise<Info | undefined> {
  const args = ["info", "--quiet", "--json", ...words];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  return success ? JSON.parse(new TextDecoder().decode(stdout)) : undefined;
}
