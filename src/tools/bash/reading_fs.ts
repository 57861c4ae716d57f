import type { BufferEncoding, FsStat } from "just-bash/browser";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { toToolError } from "../../disk/failure.ts";
import { type PlanView } from "../../journal/plan/plan_view.ts";
import { COMMAND_FOLDERS, ShellPaths } from "./paths.ts";
import { Transcoder } from "./transcoder.ts";

export const NULL_DEVICE = "/dev/null";

export type EncodingOption = BufferEncoding | { encoding?: BufferEncoding | null };

const REASONS = {
  ENOENT: "no such file or directory",
  EEXIST: "file already exists",
  EISDIR: "illegal operation on a directory",
  ENOTDIR: "not a directory",
  ENOTEMPTY: "directory not empty",
  EINVAL: "invalid argument",
  EACCES: "permission denied",
};

/** A failure that a script may handle. The commands know it by the start of its message. */
export class SystemError extends Error {
  constructor(readonly code: keyof typeof REASONS, path: string) {
    super(`${code}: ${REASONS[code]}, '${path}'`);
  }
}

export function encodingOf(option?: EncodingOption): BufferEncoding {
  return (typeof option === "string" ? option : option?.encoding) ?? "utf8";
}

/** The reading half of the shell's file system. */
export class ReadingFs {
  /** Why reads were refused. Most commands call any failure a missing file. */
  readonly refusals: Set<string> = new Set();
  readonly paths: ShellPaths;
  readonly transcoder: Transcoder = new Transcoder();

  /** Aborting `stop` ends the script with that reason, and shuts this file system. */
  constructor(private readonly view: PlanView, protected readonly stop: AbortController) {
    this.paths = new ShellPaths(view.policy.machine);
  }

  async readFile(path: string, option?: EncodingOption): Promise<string> {
    return this.transcoder.decode(await this.readFileBuffer(path), encodingOf(option));
  }

  async readFileBuffer(path: string): Promise<Uint8Array> {
    if (path === NULL_DEVICE) return new Uint8Array();
    return await this.#look(path, true, (file) => {
      if (this.view.kind(file) === "dir") throw new SystemError("EISDIR", path);
      this.view.policy.require(file, "read");
      if (this.view.size(file) > LIMITS.editedFile.value) {
        const hint = "Use read_file or search_files, which take any size.";
        this.stop.abort(
          new ToolError(
            "TOO_LARGE",
            `${file.shown} is over ${LIMITS.editedFile.text}, the most that the shell reads.`,
            hint,
          ),
        );
      }
      const bytes = this.view.read(file);
      this.transcoder.note(bytes);
      return bytes;
    });
  }

  exists(path: string): Promise<boolean> {
    return this.#stat(path, true, false).then(() => true, () => false);
  }

  stat(path: string): Promise<FsStat> {
    return this.#stat(path, true, true);
  }

  lstat(path: string): Promise<FsStat> {
    return this.#stat(path, false, true);
  }

  readdir(path: string): Promise<string[]> {
    return this.#look(path, true, (folder) => {
      if (this.view.kind(folder) !== "dir") throw new SystemError("ENOTDIR", path);
      return this.view.entries(folder).map(({ name }) => name);
    });
  }

  readlink(path: string): Promise<string> {
    return this.#look(path, false, (link) => {
      const target = this.view.linkTarget(link);
      if (target === undefined) throw new SystemError("EINVAL", path);
      return target;
    });
  }

  async realpath(path: string): Promise<string> {
    if (path === NULL_DEVICE || this.#isAboveRoots(path)) return path;
    return await this.#look(path, true, ({ real }) => this.paths.fromHost(real));
  }

  /** Lets other calls run, and throws once the script has been stopped. */
  async yieldIfDue(): Promise<void> {
    await this.view.job.yieldIfDue().catch((error) => this.stop.abort(error));
    this.stop.signal.throwIfAborted();
  }

  async #stat(path: string, follow: boolean, explains: boolean): Promise<FsStat> {
    const blank = {
      isFile: false,
      isDirectory: false,
      isSymbolicLink: false,
      size: 0,
      mtime: new Date(),
      identity: path,
    };
    if (path === NULL_DEVICE) return { ...blank, isFile: true, mode: 0o666 };
    if (this.#isAboveRoots(path)) return { ...blank, isDirectory: true, mode: 0o111 };
    return await this.#look(path, follow, (entry) => {
      const kind = this.view.kind(entry);
      return {
        isFile: kind === "file",
        isDirectory: kind === "dir",
        isSymbolicLink: kind === "link",
        mode: this.view.mode(entry) ?? (kind === "dir" ? 0o755 : 0o644),
        size: this.view.size(entry),
        mtime: this.view.modified(entry) ?? blank.mtime,
        identity: entry.real,
      };
    }, explains);
  }

  /** `cd` and `cp` look at each folder on the way to a root. These are answered without the disk. */
  #isAboveRoots(path: string): boolean {
    const { policy } = this.view;
    const prefix = path.replace(/\/?$/, "/");
    return !policy.rootOf(this.paths.toHost(path)) &&
      policy.roots.some(({ real, given }) =>
        [real, given].some((root) => this.paths.fromHost(root).startsWith(prefix))
      );
  }

  async #look<T>(path: string, follow: boolean, use: (found: AllowedPath) => T, explains = true): Promise<T> {
    await this.yieldIfDue();
    const isCommandLookup = COMMAND_FOLDERS.some((folder) => `${path}/`.startsWith(`${folder}/`));
    if (isCommandLookup && !this.view.policy.rootOf(path)) throw new SystemError("ENOENT", path);
    try {
      const found = await this.view.resolve(this.paths.toHost(path), "list", { follow });
      if (!this.view.kind(found)) throw new SystemError("ENOENT", path);
      return use(found);
    } catch (failure) {
      if (failure instanceof SystemError) throw failure;
      const error = toToolError(failure);
      const { code, message } = error;
      // A script that took a failing disk for a missing file would go on to write the wrong thing.
      if (code === "IO" || code === "LOCKED" || code === "INTERNAL") this.stop.abort(error);
      if (code === "NOT_FOUND") throw new SystemError("ENOENT", path);
      if (explains) this.refusals.add(`${code}: ${message}`);
      throw new SystemError("EACCES", path);
    }
  }
}
