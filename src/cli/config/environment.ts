// The environment variables that an entry passes on. Most clients start a server with only a few of their own.
import type { Settings } from "../../base/settings.ts";
import { RUNS_FROM_SOURCE } from "../../base/program.ts";
import type { Invocation } from "../invocation.ts";
import type { Client } from "./clients.ts";

const FOR_NETWORK =
  /^((HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|XDG_CONFIG_HOME|DBUS_SESSION_BUS_ADDRESS)$/i;
const FOR_GIT = /^(SSH_AUTH_SOCK|GIT_SSH(_COMMAND|_VARIANT)?|GIT_SSL_\w+)$/;
const FOR_ISSUES = /^((GH|GITHUB)_(ENTERPRISE_)?TOKEN|GH_HOST|GH_CONFIG_DIR|GITLAB_(TOKEN|HOST))$/;
/** The source takes its packages from Deno's cache. */
const FOR_SOURCE = /^(DENO_DIR|NPM_CONFIG_REGISTRY)$/;
/** Values that may hold a secret, or that change with each login. They are never printed. */
const NOT_PRINTED = /TOKEN|PASSWORD|(HTTPS?|ALL)_PROXY|SOCK|DBUS|REGISTRY/i;

export interface Environment {
  /** Values to set, which may be references that the client expands. */
  values: Record<string, string>;
  /** Variables that the client is told to pass on by name. */
  names: string[];
  notes: string[];
}

/** The variables that `settings` need and that are set now, with their values. */
export function variablesNeeded({ gitNetwork, issues }: Settings): [string, string][] {
  const needs = [
    ...gitNetwork ? [FOR_GIT] : [],
    ...gitNetwork || issues ? [FOR_NETWORK, FOR_ISSUES] : [],
    ...RUNS_FROM_SOURCE ? [FOR_SOURCE] : [],
  ];
  const set = Object.entries(Deno.env.toObject()).sort();
  return set.filter(([name, value]) => value && needs.some((need) => need.test(name)));
}

/** @param forProgram What the program itself needs to start. */
export function environmentFor(
  client: Client,
  invocation: Invocation,
  forProgram: Record<string, string>,
): Environment {
  const variables = invocation.wsl === undefined ? client.variables : undefined;
  const needed = variablesNeeded(invocation.settings);
  const values = { ...forProgram, ...Object.fromEntries(needed.filter(([name]) => !NOT_PRINTED.test(name))) };
  const names = needed.map(([name]) => name).filter((name) => NOT_PRINTED.test(name));
  if (names.length === 0) return { values, names, notes: [] };
  if (!variables) {
    const note = `This client cannot pass on ${names.join(", ")}. If the server needs them, set them in the entry.`;
    return { values, names: [], notes: [note] };
  }
  const notes = [`Start the client with ${names.join(", ")} set, as here.`];
  if (variables === "by name") return { values, names, notes };
  const references = Object.fromEntries(names.map((name) => [name, variables(name)]));
  return { values: { ...values, ...references }, names: [], notes };
}
