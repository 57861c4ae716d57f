// What is mended in the bundler's output.

/** The SDK imports these for a validator that mcp/server.ts replaces. Merely loading them would slow every start. */
export const UNUSED_PACKAGES: readonly string[] = ["ajv", "ajv-formats"];

const MENDS: readonly (readonly [RegExp, string])[] = [
  [new RegExp(String.raw`import [\w$]+ from ?"(${UNUSED_PACKAGES.join("|")})";`, "g"), ""],
  // Each thread would load node:module, and with it most of Node's library. Only built-in modules are ever required.
  [
    /import \{ createRequire as (\w+) \} from "node:module";\nvar __require = \1\(import\.meta\.url\);/g,
    "var __require = (name) => process.getBuiltinModule(name);",
  ],
  // The bundler names each package's files by their place in the cache of the machine that built it.
  [/^(\/\/ |\s*")(?:\.\.\/|\/|[A-Z]:\/)[^"\n]*?\/npm\/[^/"\n]+\//gm, "$1npm/"],
];

export function mended(chunk: string): string {
  return MENDS.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), chunk);
}
