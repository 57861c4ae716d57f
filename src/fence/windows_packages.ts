// Claude Desktop for Windows is an MSIX package. Windows redirects what it and its child processes create in AppData to
// the package's own folder, where other programs do not look.
import { join } from "node:path";
import { fileInfo } from "./file_info.ts";

/** The folders that stand in for AppData, each with a `Local` and a `Roaming`. None if no such package is installed. */
export function claudeAppData(localAppData: string): string[] {
  const packages = join(localAppData, "Packages");
  try {
    const names = Array.from(Deno.readDirSync(packages), ({ name }) => name).filter((name) =>
      name.startsWith("Claude_")
    );
    return names.sort().map((name) => join(packages, name, "LocalCache"));
  } catch {
    return [];
  }
}

/** The store that a version up to 0.1.0 made in AppData, for a terminal or for the packaged client. */
export function storeInAppData(localAppData: string): string | undefined {
  const redirected = claudeAppData(localAppData).map((folder) => join(folder, "Local"));
  return [localAppData, ...redirected].map((folder) => join(folder, "fencefs")).find((store) => fileInfo(store));
}
