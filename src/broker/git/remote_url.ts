import { ToolError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";

export interface RemoteUrl {
  /** "ssh" for the `host:path` form too. */
  scheme: string;
  /** In lower case. */
  host: string;
  port?: string;
  /** Without slashes at its ends, or `.git`. */
  path: string;
}

const USUAL_PORTS: Readonly<Record<string, string>> = { https: "443", http: "80", ssh: "22", git: "9418" };
const HOST = String.raw`(?:[^@/\\?#]*@)?(\w[\w.-]*|\[[\da-f:]+\])`;
const WITH_SCHEME = new RegExp(String.raw`^(https?|ssh|git)://${HOST}(?::(\d+))?(/.*)?$`, "i");
const SCP_LIKE = new RegExp(String.raw`^${HOST}:(?!:|//)(.*)$`, "i");

/** Undefined for a local path, a remote helper, and anything that two parsers could read differently. */
export function parseRemoteUrl(url: string): RemoteUrl | undefined {
  const full = WITH_SCHEME.exec(url);
  const short = /^[a-z]:[\\/]/i.test(url) ? null : SCP_LIKE.exec(url);
  const [scheme, host, port, path = ""] = full ? full.slice(1) : short ? ["ssh", short[1], undefined, short[2]] : [];
  if (!scheme || !host || /(^|\/)(\.|%2e){1,2}(\/|$)|[\\?#\s]|%2f/i.test(path)) return undefined;
  return { scheme: scheme.toLowerCase(), host: host.toLowerCase(), port, path: path.replace(/^\/+|(\.git)?\/*$/g, "") };
}

/** An entry with no port allows any port of its host. */
export function requireAllowedRemote({ scheme, host, port, path }: RemoteUrl, { gitRemoteAllow }: Settings): void {
  const places = [host, `${host}:${port ?? USUAL_PORTS[scheme]}`].map((start) => `${start}/${path}/`.toLowerCase());
  const allows = (entry: string): boolean =>
    places.some((place) => place.startsWith(entry.toLowerCase().replace(/(\.git)?\/*$/, "/")));
  if (gitRemoteAllow.length === 0 || gitRemoteAllow.some(allows)) return;
  throw new ToolError(
    "NOT_ALLOWED",
    `${host}/${path} is not on the --git-remote-allow list.`,
    "Use an allowed remote, or ask the user.",
  );
}

/** Hides what comes before the host of an http URL, since a user name is often a token, and any other URL's password. */
export function maskCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/]*@/gi, "$1***@").replace(/(:\/\/[^\s/:@]*:)[^\s/]*@/g, "$1***@")
    .replace(/(https?:\/\/[^\s?]*\?)\S+/gi, "$1***");
}
