import { dirname, join, relative, resolve, sep } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { isInside } from "../../policy/paths.ts";
import { type Access, Policy } from "../../policy/policy.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import type { RunResult } from "../programs/run.ts";
import type { Scope } from "../scope.ts";
import { type Setting, trustedConfig } from "./config.ts";
import { copyIndex } from "./index_copy.ts";
import { locate, type Location, noRepository } from "./location.ts";
import { gitFailure, type GitOptions, runGit } from "./run_git.ts";

export interface Remote {
  name: string;
  fetch: string;
  push: string[];
}

/** A work tree that lies wholly or partly inside the roots, and whose config can be trusted. */
export class Repository {
  readonly top: string;
  readonly gitDir: string;
  readonly commonDir: string;
  /** Some of the work tree, or the main repository, is outside the roots. */
  readonly isShared: boolean;
  /** The folder that results name paths from: the top, or the one root inside it. */
  readonly base: string;
  readonly #visible: string[];
  readonly #policy: Policy;
  readonly #overrides: Record<string, string> = {};

  private constructor(
    { top, gitDir, commonDir, visible, isShared }: Location,
    readonly config: Setting[],
    readonly scope: Scope,
  ) {
    this.top = top;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.isShared = isShared;
    this.base = visible.length === 1 ? visible[0] : top;
    this.#visible = visible;
    this.#policy = new Policy(scope, { realPath: () => Promise.resolve(undefined) });
    if (scope.settings.gitHooks) return;
    this.#overrides["core.hooksPath"] = join(commonDir, "no-hooks");
    for (const name of this.sections("hook")) this.#overrides[`hook.${name}.enabled`] = "false";
    // The agent can write .gitattributes, and so choose which filter runs on what.
    for (const name of this.sections("filter")) {
      for (const key of ["clean", "smudge", "process"]) this.#overrides[`filter.${name}.${key}`] = "";
      this.#overrides[`filter.${name}.required`] = "false";
    }
  }

  static async open(folder: string, scope: Scope): Promise<Repository> {
    const location = await locate(folder, scope);
    const { top, visible } = location;
    const config = await trustedConfig(scope, { cwd: top, env: { GIT_CEILING_DIRECTORIES: dirname(top) } });
    const repository = new Repository(location, config, scope);
    const root = visible.find((root) => root !== top && isInside(root, folder, scope.machine));
    // A repository that ignores the root, such as one of dotfiles in the home folder, would call it unchanged.
    const ignored = root && await repository.attempt(["check-ignore", "-q", "--", `./${repository.nameOf(root)}`]);
    if (ignored && ignored.code === 0) throw noRepository();
    return repository;
  }

  async attempt(args: string[], options: Partial<GitOptions> = {}): Promise<RunResult> {
    const diffsWorkTree = args[0] === "diff" && args[1] !== "--cached";
    using index = diffsWorkTree ? copyIndex(this.gitDir, this.scope) : undefined;
    return await runGit(args, this.scope, {
      ...options,
      cwd: this.top,
      env: { GIT_CEILING_DIRECTORIES: dirname(this.top), ...index?.env },
      config: { ...this.#overrides, ...index?.config, ...options.config },
    });
  }

  async run(args: string[], options?: Partial<GitOptions>): Promise<RunResult> {
    const outcome = await this.attempt(args, options);
    if (outcome.code !== 0 && !outcome.stopped) throw gitFailure(args[0], outcome);
    return outcome;
  }

  /** For a command that ends each item with a NUL. */
  async list(args: string[], options?: Partial<GitOptions>): Promise<string[]> {
    return (await this.run(args, options)).stdout.split("\0").slice(0, -1);
  }

  setting(key: string): string | undefined {
    return this.config.findLast((setting) => setting.key === key)?.value;
  }

  /** The names in keys such as `filter.NAME.clean`. */
  sections(section: string): string[] {
    const keys = this.config.map(({ key }) => key).filter((key) => key.startsWith(`${section}.`));
    return [...new Set(keys.map((key) => key.slice(section.length + 1, key.lastIndexOf("."))))].filter(Boolean);
  }

  /** Whether the policy allows this use of a path as git names it. */
  permits(name: string, access: Access): boolean {
    const path = this.#policy.at(resolve(this.top, name), name.endsWith("/") || undefined);
    return path !== undefined && this.#policy.permits(path, access);
  }

  /** Whether it is outside the roots, or one of the owner's rules forbids reading it. */
  isClosed(name: string): boolean {
    const path = this.#policy.at(resolve(this.top, name), name.endsWith("/") || undefined);
    return !path || (path.restriction?.source === "owner" && !this.#policy.permits(path, "read"));
  }

  /** Whether a result may name it. Secrets are named, though never shown. */
  mayName(name: string): boolean {
    return this.permits(name, "list") && !this.isClosed(name);
  }

  /** Git's name for a real path inside the roots. */
  nameOf(path: string): string {
    if (this.#visible.some((folder) => isInside(folder, path, this.scope.machine))) {
      return relative(this.top, path).replaceAll(sep, "/") || ".";
    }
    throw new ToolError(
      "VALIDATION",
      `${path} is not in the repository at ${this.base}.`,
      "Set path to its repository.",
    );
  }

  /** One of git's names, as results show it. */
  show(name: string): string {
    return this.base === this.top ? name : name.slice(this.nameOf(this.base).length + 1) || "./";
  }

  /** The flags that make a diff name its files as `show` does. */
  get relativeNames(): string[] {
    return this.base === this.top ? [] : [`--relative=${this.nameOf(this.base)}/`];
  }

  /** Whether git may write it on no more approval than a change to the repository itself needs. */
  permitsUnasked(name: string): boolean {
    const [inner, outer] = [resolve(this.top, name), this.top].map((path) => this.#policy.rootOf(path)?.access);
    return this.permits(name, "write") && (inner === "write" || inner === outer);
  }

  /** `--` and the paths, in a form that can be neither an option nor a pattern. No paths means all inside the roots. */
  pathspec(paths: string[], excluded: string[] = []): string[] {
    const chosen = paths.length > 0 || this.#visible.includes(this.top) ? paths : this.#visible;
    const names = chosen.map((path) => this.nameOf(path));
    return ["--", ...names.map((name) => `:(literal)${name}`), ...excluded.map((name) => `:(exclude,literal)${name}`)];
  }

  /** The commit's id, or undefined. A blob such as `HEAD:.env` is no commit. */
  async commit(rev: string): Promise<string | undefined> {
    if (/^-|[\0\n]/.test(rev)) return undefined;
    const { code, stdout } = await this.attempt([
      "rev-parse",
      "--verify",
      "--quiet",
      "--end-of-options",
      `${rev}^{commit}`,
    ]);
    return code === 0 && /^[\da-f]+\n$/.test(stdout) ? stdout.trim() : undefined;
  }

  /** `rev` with its commits as ids. With `range`, it may be `a..b` or `a...b`. */
  async revision(rev: string, { range = false } = {}): Promise<string> {
    const [from, dots, to] = (range ? /^(.*?)(\.{2,3})(.*)$/.exec(rev)?.slice(1) : undefined) ?? [rev];
    const ids = await Promise.all((dots ? [from, to] : [from]).map((end) => this.commit(end || "HEAD")));
    if (ids.every(Boolean)) return ids.join(dots);
    throw new ToolError(
      "VALIDATION",
      `${JSON.stringify(rev.slice(0, 100))} does not name a commit${range ? " or a range of them" : ""}.`,
      "Use a branch, a tag, an id from log, or HEAD~1. Name files in paths.",
    );
  }

  /** Undefined on a detached head. */
  async branch(): Promise<string | undefined> {
    return (await this.run(["branch", "--show-current"])).stdout.trim() || undefined;
  }

  /** With the URLs that git would use, after `insteadOf` and `pushurl`. */
  remotes(): Promise<Remote[]> {
    const names = this.sections("remote").filter((name) => this.setting(`remote.${name}.url`) && !name.startsWith("-"));
    return Promise.all(names.map(async (name) => {
      const urls = async (...flags: string[]): Promise<string[]> =>
        (await this.run(["remote", "get-url", ...flags, "--", name])).stdout.trimEnd().split("\n");
      return { name, fetch: (await urls())[0], push: await urls("--push", "--all") };
    }));
  }

  /** Which of `hooks` git would run if hooks were allowed. */
  skippedHooks(...hooks: string[]): string[] {
    if (this.scope.settings.gitHooks) return [];
    const chosen = this.setting("core.hookspath")?.replace(/^~(?=\/)/, () => this.scope.machine.home ?? "~");
    const folder = chosen ? resolve(this.top, chosen) : join(this.commonDir, "hooks");
    const configured = this.config.filter(({ key }) => /^hook\..+\.event$/.test(key)).map(({ value }) => value);
    return hooks.filter((hook) => realOrNothing(join(folder, hook)) || configured.includes(hook));
  }

  /** Without its filter, such as LFS or git-crypt, a file would be stored or written in the wrong form. */
  async refuseFiltered(names: string[]): Promise<void> {
    const filters = this.scope.settings.gitHooks ? [] : this.sections("filter");
    if (filters.length === 0 || names.length === 0) return;
    const answers = await this.list(["check-attr", "-z", "--stdin", "filter"], { stdin: `${names.join("\0")}\0` });
    const at = answers.findIndex((value, index) => index % 3 === 2 && filters.includes(value));
    if (at < 0) return;
    throw new ToolError(
      "NOT_ALLOWED",
      `${answers[at - 2]} needs the ${answers[at]} filter, and filters are not run.`,
      "Ask the user to do this, or to start the server with --git-hooks.",
    );
  }
}
