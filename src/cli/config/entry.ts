// A server's entry, in the format of one client's file.
import { harmlessJson } from "../terminal.ts";
import type { Client } from "./clients.ts";
import { inline } from "./config_file.ts";
import type { Environment } from "./environment.ts";

export function entryText(client: Client, words: string[], { values, names }: Omit<Environment, "notes">): string {
  const [command, ...args] = words;
  const env = Object.keys(values).length > 0 ? values : undefined;
  if (client.format === "json") {
    const entry = client.key === "mcp"
      ? { type: "local", command: words, environment: env }
      : { ...client.typed && { type: "stdio" }, command, args, env };
    return harmlessJson({ [client.key]: { fencefs: entry } });
  }
  const pairs = Object.entries(values).map(([name, value]) => `${name} = ${inline(value)}`);
  return [
    `[${client.key}.fencefs]`,
    `command = ${inline(command)}`,
    `args = ${inline(args)}`,
    ...env ? [`env = { ${pairs.join(", ")} }`] : [],
    ...names.length > 0 ? [`env_vars = ${inline(names)}`] : [],
    "",
  ].join("\n");
}
