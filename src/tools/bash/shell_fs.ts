import { isUtf8 } from "node:buffer";
import type { CreateExclusiveOptions, MkdirOptions, RmOptions } from "just-bash/browser";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { ConventionsContext } from "../../files/conventions.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { guardBinaryTarget } from "../../operations/guards/binary_target.ts";
import { planMove } from "../../operations/transfer.ts";
import { writeText } from "../../operations/write_text.ts";
import { isInside } from "../../policy/paths.ts";
import type { Access } from "../../policy/policy.ts";
import { requireWritableServer } from "../../policy/refusals.ts";
import { hasBinaryNul } from "../../text/encoding/sniff.ts";
import { encodingOf, type EncodingOption, NULL_DEVICE, ReadingFs, SystemError } from "./reading_fs.ts";
import type { FileCalls } from "./shell_task.ts";

/** The shell's file system. Every change is a step of the plan. */
export class ShellFs extends ReadingFs implements FileCalls {
  /** What the script asked for and did not get, though it went on. */
  readonly omissions: Set<string> = new Set();

  constructor(private readonly plan: Plan, stop: AbortController, private readonly context: ConventionsContext) {
    super(plan, stop);
  }

  writeFile(path: string, content: string | Uint8Array, option?: EncodingOption): Promise<void> {
    return this.#write("overwrite", path, content, option);
  }

  appendFile(path: string, content: string | Uint8Array, option?: EncodingOption): Promise<void> {
    return this.#write("append", path, content, option);
  }

  async mkdir(path: string, { recursive }: MkdirOptions = {}): Promise<void> {
    if (!await this.exists(path)) return await this.#change(path, "append", (plan, folder) => plan.mkdir(folder));
    if (!recursive || !(await this.stat(path)).isDirectory) throw new SystemError("EEXIST", path);
  }

  async createExclusive(path: string, { mode, directory }: CreateExclusiveOptions): Promise<void> {
    if (await this.exists(path)) throw new SystemError("EEXIST", path);
    await this.#change(
      path,
      "append",
      (plan, entry) => directory ? plan.mkdir(entry, mode) : plan.write(entry, new Uint8Array(), { mode }),
    );
  }

  async rm(path: string, { recursive, force }: RmOptions = {}): Promise<void> {
    const found = await this.lstat(path).catch((error) => {
      if (!force || error.code !== "ENOENT") throw error;
    });
    if (!found) return;
    if (found.isDirectory && !recursive && (await this.readdir(path)).length > 0) {
      throw new SystemError("ENOTEMPTY", path);
    }
    await this.#change(path, "remove", (plan, entry) => plan.trash(entry));
  }

  async cp(source: string, destination: string): Promise<void> {
    if (source === NULL_DEVICE) return await this.writeFile(destination, "");
    await this.stat(source);
    if (destination === NULL_DEVICE) return;
    await this.#change(destination, "append", async (plan, to) => {
      await this.#copyOnto(plan, await plan.resolve(this.paths.toHost(source), "read"), to);
    });
  }

  async mv(source: string, destination: string): Promise<void> {
    const { isDirectory } = await this.lstat(source);
    await this.#change(destination, "create", async (plan, to) => {
      const kind = plan.kind(to);
      const overwrite = kind === "dir" ? isDirectory && plan.isEmptyFolder(to) : !isDirectory;
      await planMove(plan, { source_path: this.paths.toHost(source), dest_path: to.given, overwrite });
    });
  }

  async chmod(path: string, mode: number): Promise<void> {
    await this.stat(path);
    await this.#change(path, "write", (plan, entry) => plan.chmod(entry, mode & 0o777));
  }

  async symlink(target: string, path: string): Promise<void> {
    if (await this.exists(path)) throw new SystemError("EEXIST", path);
    await this.#change(path, "create", async (plan, link) => {
      const hostTarget = this.paths.toHost(target);
      await plan.resolve(hostTarget, "list", { base: plan.policy.parent(link) });
      plan.symlink(link, hostTarget);
    });
  }

  link(): Promise<void> {
    this.stop.abort(new ToolError("NOT_ALLOWED", "The shell cannot make hard links.", "Use ln -s, or cp."));
    return this.yieldIfDue();
  }

  /** Sets nothing: history holds no times, so the change could not be undone. */
  async utimes(path: string): Promise<void> {
    const file = await this.plan.resolve(this.paths.toHost(path), "list");
    if (this.plan.modified(file)) this.omissions.add("The shell does not set the times of files.");
  }

  async #write(
    how: "overwrite" | "append",
    path: string,
    content: string | Uint8Array,
    option?: EncodingOption,
  ): Promise<void> {
    if (path === NULL_DEVICE) return;
    await this.#change(path, "append", async (plan, file) => {
      const bytes = this.transcoder.encode(content, encodingOf(option), file.shown);
      const isText = bytes.length > 0 && !hasBinaryNul(bytes) && isUtf8(bytes);
      if (isText) await guardBinaryTarget(this.context, plan, file, new TextDecoder().decode(bytes.subarray(0, 100)));
      return writeText(this.context, plan, file, bytes, { how });
    });
  }

  /** As cp does, it writes into a file that exists and merges into a folder that exists. */
  async #copyOnto(plan: Plan, from: AllowedPath, to: AllowedPath): Promise<void> {
    const skip = ({ shown }: AllowedPath): void => {
      this.omissions.add(`${shown} was not copied.`);
    };
    const kind = plan.kind(from);
    if (!plan.policy.permits(from, "read")) return skip(from);
    if (kind !== plan.kind(to) || isInside(from.real, to.real, plan.policy.machine)) {
      return (await plan.copy(from, to)).forEach(skip);
    }
    if (kind === "file") return plan.write(to, plan.read(from), { whole: true });
    if (kind !== "dir") return skip(from);
    for (const entry of plan.entries(from)) {
      await this.#copyOnto(plan, entry.path, plan.policy.child(to, entry.name, entry.kind === "dir"));
    }
  }

  /** Plans one change. A failure ends the script, since `rm -f` and the like would hide a refusal. */
  async #change(path: string, access: Access, work: (plan: Plan, path: AllowedPath) => unknown): Promise<void> {
    await this.yieldIfDue();
    try {
      const { plan } = this;
      requireWritableServer(this.context.settings);
      await work(plan, await plan.resolve(this.paths.toHost(path), access));
      if (plan.list.steps.length > LIMITS.scriptSteps.value) {
        const hint = "Redirect a whole loop (done > file) rather than each line, or split the work.";
        throw new ToolError("TOO_LARGE", `The script makes over ${LIMITS.scriptSteps.text}.`, hint);
      }
    } catch (error) {
      this.stop.abort(error);
      throw error;
    }
  }
}
