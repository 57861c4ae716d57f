import { join } from "node:path";
import { claudeAppData } from "../../fence/windows_packages.ts";

/** How one MCP client is told to start a server. */
export interface Client {
  /** The key that holds its servers. */
  key: "mcpServers" | "servers" | "mcp_servers" | "mcp";
  format: "json" | "toml";
  /** Whether its entries name their transport. */
  typed?: true;
  /** It would show the model only the structured part of a result, which takes more tokens than the text. */
  wantsText?: true;
  /** The names that it expands as `${name}` in an argument. */
  expands?: RegExp;
  /** How an entry passes on a variable of the client's: in a list of names, or as a reference. Absent if it cannot. */
  variables?: "by name" | ((name: string) => string);
  /** Where the snippet goes, for a client on this OS. */
  place(os: string): string;
}

/** Environment variables, with or without a default. */
const LIKE_A_SHELL = { expands: /^[A-Z_][A-Z\d_]*(:-|$)/, variables: (name: string): string => `\${${name}}` };
const LIKE_VS_CODE = {
  expands: /^(workspaceFolder|userHome$|pathSeparator$|(env|input|config):)/,
  variables: (name: string): string => `\${env:${name}}`,
};

export const CLIENTS = {
  "claude-desktop": {
    key: "mcpServers",
    format: "json",
    place: (os) => `${desktopFile(os)} (Settings > Developer > Edit Config)`,
  },
  "claude-code": {
    key: "mcpServers",
    format: "json",
    typed: true,
    wantsText: true,
    ...LIKE_A_SHELL,
    place: userOrProject(".claude.json", ".mcp.json"),
  },
  "cursor": { key: "mcpServers", format: "json", ...LIKE_VS_CODE, place: userOrProject(".cursor/mcp.json") },
  "vscode": {
    key: "servers",
    format: "json",
    typed: true,
    wantsText: true,
    ...LIKE_VS_CODE,
    place: () => '.vscode/mcp.json in one project, or the file that "MCP: Open User Configuration" opens for all',
  },
  "codex": {
    key: "mcp_servers",
    format: "toml",
    wantsText: true,
    variables: "by name",
    place: userOrProject(".codex/config.toml"),
  },
  "gemini": { key: "mcpServers", format: "json", ...LIKE_A_SHELL, place: userOrProject(".gemini/settings.json") },
  "opencode": {
    key: "mcp",
    format: "json",
    variables: (name) => `{env:${name}}`,
    place: userOrProject(".config/opencode/opencode.json", "opencode.json"),
  },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];

function userOrProject(inHome: string, inProject = inHome): Client["place"] {
  return (os) => {
    const file = os === "windows" ? `%USERPROFILE%\\${inHome.replaceAll("/", "\\")}` : `~/${inHome}`;
    return `${file} for all projects, or ${inProject} in one`;
  };
}

function desktopFile(os: string): string {
  const name = "claude_desktop_config.json";
  if (os !== "windows") return `${os === "darwin" ? "~/Library/Application Support" : "~/.config"}/Claude/${name}`;
  const localAppData = Deno.env.get("LOCALAPPDATA");
  const [packaged] = localAppData ? claudeAppData(localAppData) : [];
  if (packaged) return join(packaged, "Roaming", "Claude", name);
  const unpackaged = `%APPDATA%\\Claude\\${name}`;
  if (Deno.build.os === "windows") return unpackaged;
  // From inside WSL, the installed packages are not known.
  return `%LOCALAPPDATA%\\Packages\\Claude_*\\LocalCache\\Roaming\\Claude\\${name} if that exists, or else ${unpackaged}`;
}
