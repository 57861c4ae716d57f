import type { BrokerService } from "../threads/broker_messages.ts";
import type { Scope } from "./scope.ts";

/**
 * Everything that one core may ask for. Each kind of request has a file, which checks it against `scope`. They load on
 * first use, as even node:path would slow the start.
 */
export function createBrokerService(scope: Scope): BrokerService {
  return {
    symlink: async (request) => (await import("./files/symlink.ts")).symlink(request, scope),
    copyAttributes: async (request) => (await import("./files/attributes.ts")).copyAttributes(request, scope),
    candidateFiles: async (request) => (await import("./ripgrep/requests.ts")).candidateFiles(request, scope),
    parserCode: async (name) => (await import("./assets/grammars/parser_code.ts")).parserCode(name, scope),
    git: async (request) => (await import("./git/requests.ts")).git(request, scope),
    githubIssues: async (request) => (await import("./github/issues.ts")).githubIssues(request, scope),
    gitlabIssues: async (request) => (await import("./gitlab/requests.ts")).gitlabIssues(request, scope),
    ripgrepStatus: async () => (await import("./ripgrep/requests.ts")).ripgrepStatus(scope),
  };
}
