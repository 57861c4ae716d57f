/** The folder of an npm package, given as NAME@VERSION. Deno fetches it from the configured registry unless cached. */
export async function fetchPackage(id: string): Promise<string> {
  const folder = (await denoInfo(`npm:${id}`))?.npmPackages?.[id]?.localPath;
  if (!folder) throw new Error(`${id} could not be fetched. Check that the npm registry can be reached.`);
  return folder;
}

/** Where Deno keeps every npm package that it has fetched. */
export async function npmCache(): Promise<string> {
  const folder = (await denoInfo())?.npmCache;
  if (!folder) throw new Error("`deno info` did not name its npm cache.");
  return folder;
}

interface Info {
  npmCache?: string;
  npmPackages?: Record<string, { localPath?: string }>;
}

async function denoInfo(...subject: string[]): Promise<Info | undefined> {
  const args = ["info", "--quiet", "--json", "--no-config", "--no-lock", "--node-modules-dir=none", ...subject];
  const { success, stdout } = await new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).output();
  return success ? JSON.parse(new TextDecoder().decode(stdout)) : undefined;
}
