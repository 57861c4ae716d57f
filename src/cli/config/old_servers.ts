// Finds the filesystem servers in a client's configuration, and what they were told to serve.
import { StartError } from "../../base/errors.ts";
import { type Client, CLIENTS } from "./clients.ts";

export interface OldServer {
  /** The keys that lead to its entry. */
  place: string[];
  kind: "reference" | "ultra";
  /** Its own flags and folders, without the words that started it. */
  args: string[];
}

const SERVER_KEYS: string[] = Object.values<Client>(CLIENTS).map(({ key }) => key);
const REFERENCE =
  /(@modelcontextprotocol[\\/]|\bmcp-)server-filesystem\b|^mcp\/filesystem\b|[\\/]src[\\/]filesystem[\\/]dist[\\/]/;
const ULTRA = /filesystem-ultra[^\\/]*$/i;
const CONTAINER = /(^|[\\/])(docker|podman)(\.exe)?$/i;
const WSL = /(^|[\\/])wsl(\.exe)?$/i;
const WRAPPER = /(^|[\\/])(wsl|cmd|env|sh|bash|zsh|docker|podman)(\.exe)?$/i;

/** Looks at every depth, since some clients keep a list of servers for each project. */
export function findOldServers(value: unknown, hasDistro: boolean, place: string[] = []): OldServer[] {
  if (typeof value !== "object" || value === null) return [];
  if (!SERVER_KEYS.includes(place.at(-2)!) || !("command" in value)) {
    return Object.entries(value).flatMap(([key, inner]) => findOldServers(inner, hasDistro, [...place, key]));
  }
  const entry = value as Record<string, unknown>;
  // opencode has the command and its arguments in one list.
  const [command, ...args] = [entry.command, entry.args ?? []].flat();
  if (typeof command !== "string" || !Array.isArray(entry.args ?? [])) return [];
  const words = [command, ...args.map(String)];
  // To any other program, filesystem-ultra is only the name of a folder.
  const start = words.findIndex((word, at) =>
    REFERENCE.test(word) || (ULTRA.test(word) && (at === 0 || WRAPPER.test(command)))
  );
  if (start < 0) return [];
  const kind = REFERENCE.test(words[start]) ? "reference" : "ultra";
  const refusal = (reason: string): StartError => new StartError(`"${place.at(-1)}" ${reason}`);
  if (WSL.test(command) && !hasDistro) throw refusal("runs in WSL. Run this command there, with --wsl DISTRO.");
  const isScript = /(server-filesystem|filesystem-ultra)[^\s\\/]*\s/.test(words[start]) &&
    words.slice(0, start).some((word) => /^(-\w*c|\/c|-command)$/i.test(word));
  const inContainer = words.slice(0, start).some((word) => CONTAINER.test(word));
  if (isScript || (inContainer && kind === "ultra")) {
    throw refusal("is started in a way that hides its folders. Leave out --from, and name them.");
  }
  // `npx -p PACKAGE mcp-server-filesystem` names the server twice.
  const own = words.slice(start + 1).filter((word) => word !== "--" && word !== "mcp-server-filesystem");
  return [{ place, kind, args: inContainer ? mountedFolders(words.slice(0, start)) : own }];
}

/** The host's side of a container's mounts. What was mounted read-only stays so. */
function mountedFolders(words: string[]): string[] {
  const split = words.flatMap((word) => /^(--mount|--volume)=(.*)/s.exec(word)?.slice(1) ?? word);
  return split.flatMap((word, at) => {
    const folder = split[at - 1] === "--mount"
      ? /(?:^|,)(?:src|source)=([^,]+)/.exec(word)?.[1]
      : ["-v", "--volume"].includes(split[at - 1]) && /^((?:[a-z]:)?[^:]+):/i.exec(word)?.[1];
    if (!folder) return [];
    return /[,:](ro|readonly)(=true|=1)?(,|$)/.test(word) ? `--read-root=${folder}` : folder;
  });
}
