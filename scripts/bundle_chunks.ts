// Patches the bundler's output, to start faster, to load only its own code, and to leave out the build machine's paths.
import { join } from "node:path";

/** The SDK imports this for a validator and a transport that mcp/server.ts replaces. Merely loading it would slow every start. */
export const UNUSED_PACKAGES: readonly string[] = ["@modelcontextprotocol/server/_shims"];

const PATCHES: readonly (readonly [RegExp, string])[] = [
  [new RegExp(String.raw`import \{[^}]*\} from ?"(${UNUSED_PACKAGES.join("|")})";`, "g"), ""],
  // Each thread would load node:module, and with it most of Node's library. Only built-in modules are ever required.
  [
    /import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(import\.meta\.url\);/g,
    "var __require = (name) => process.getBuiltinModule(name);",
  ],
  // zip.js can import a codec by name. We register none, and a binary checks no permission for an import.
  [/\bimport\((?:\s*\/\*.*?\*\/)*\s*codecURI\s*\)/g, 'Promise.reject(new Error("No codec can be loaded."))'],
  // The bundler names each package's files by their place in the cache of the machine that built it.
  [/^(\/\/ |\s*")(?:\.\.\/|\/|[A-Z]:\/)[^"\n]*?\/npm\/[^/"\n]+\//gm, "$1npm/"],
];

/** Rewrites the scripts in `folder`. Throws if a pattern matches nowhere, as it may after an upgrade of the bundler. */
export function patchChunks(folder: string): void {
  const unused = new Set(PATCHES);
  for (const { name } of Deno.readDirSync(folder)) {
    if (!name.endsWith(".js")) continue;
    let text = Deno.readTextFileSync(join(folder, name));
    for (const patch of PATCHES) {
      const patched = text.replace(...patch);
      if (patched !== text) unused.delete(patch);
      text = patched;
    }
    Deno.writeTextFileSync(join(folder, name), text);
  }
  for (const [pattern] of unused) throw new Error(`Nothing in the bundle matches ${pattern}.`);
}
