import type { BrokerService } from "../threads/broker_messages.ts";
import type { IndexService } from "../threads/index_messages.ts";
import type { Scope } from "./scope.ts";

/**
 * Everything that one core may ask for. Each kind of request has a file, which checks it against `scope`. They load on
 * first use, as even node:path would slow the start.
 */
export function createBrokerService(scope: Scope, stopped?: AbortSignal): BrokerService {
  // A request that has been failed must not start: its change may be rolled back already.
  const load = <T>(module: Promise<T>): Promise<T> => module.finally(() => stopped?.throwIfAborted());
  let indexService: Promise<IndexService> | undefined;
  const index = (): Promise<IndexService> =>
    load(indexService ??= import("./index/requests.ts").then((module) => module.createIndexService(scope, stopped)));
  return {
    openIndex: async (root) => (await index()).openIndex(root),
    closeIndex: async (session) => (await index()).closeIndex(session),
    watchFolder: async (session, folder) => (await index()).watchFolder(session, folder),
    signFiles: async (session, files) => (await index()).signFiles(session, files),
    saveIndex: async (session, isAfterSweep) => (await index()).saveIndex(session, isAfterSweep),
    queryIndex: async (session, needles) => (await index()).queryIndex(session, needles),
    symlink: async (request) => (await load(import("./files/symlink.ts"))).symlink(request, scope),
    copyAttributes: async (request) => (await load(import("./files/attributes.ts"))).copyAttributes(request, scope),
    candidateFiles: async (request) => (await load(import("./ripgrep/requests.ts"))).candidateFiles(request, scope),
    outerIgnores: async (root) => (await load(import("./files/outer_ignores.ts"))).outerIgnores(root, scope),
    parserCode: async (name) => (await load(import("./assets/grammars/parser_code.ts"))).parserCode(name, scope),
    git: async (request) => (await load(import("./git/requests.ts"))).git(request, scope),
    githubIssues: async (request) => (await load(import("./github/issues.ts"))).githubIssues(request, scope),
    gitlabIssues: async (request) => (await load(import("./gitlab/requests.ts"))).gitlabIssues(request, scope),
    ripgrepStatus: async () => (await load(import("./ripgrep/requests.ts"))).ripgrepStatus(scope),
  };
}
