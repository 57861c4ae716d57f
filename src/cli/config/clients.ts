/** How one MCP client is told to start a server. */
export interface Client {
  /** The key that holds its servers. */
  key: "mcpServers" | "servers" | "mcp_servers";
  format: "json" | "toml";
  /** Whether its entries name their transport. */
  typed?: true;
  /** It would show the model only the structured part of a result, which takes more tokens than the text. */
  wantsText?: true;
  /** Where the snippet goes, for a client on this OS. */
  place(os: string): string;
}

const DESKTOP_FOLDERS: Record<string, string> = {
  darwin: "~/Library/Application Support/Claude/",
  windows: "%APPDATA%\\Claude\\",
};

export const CLIENTS = {
  "claude-desktop": {
    key: "mcpServers",
    format: "json",
    place: (os) =>
      `${DESKTOP_FOLDERS[os] ?? "~/.config/Claude/"}claude_desktop_config.json (Settings > Developer > Edit Config)`,
  },
  "claude-code": {
    key: "mcpServers",
    format: "json",
    typed: true,
    wantsText: true,
    place: userOrProject(".claude.json", ".mcp.json"),
  },
  "cursor": { key: "mcpServers", format: "json", place: userOrProject(".cursor/mcp.json") },
  "vscode": {
    key: "servers",
    format: "json",
    typed: true,
    wantsText: true,
    place: () => '.vscode/mcp.json in one project, or the file that "MCP: Open User Configuration" opens for all',
  },
  "codex": { key: "mcp_servers", format: "toml", wantsText: true, place: userOrProject(".codex/config.toml") },
  "gemini": { key: "mcpServers", format: "json", place: userOrProject(".gemini/settings.json") },
} satisfies Record<string, Client>;

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];

function userOrProject(inHome: string, inProject = inHome): Client["place"] {
  return (os) => {
    const file = os === "windows" ? `%USERPROFILE%\\${inHome.replaceAll("/", "\\")}` : `~/${inHome}`;
    return `${file} for all projects, or ${inProject} in one`;
  };
}
