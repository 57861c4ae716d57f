import { posix } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { namedList, printable } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { membersOf } from "../../files/archives/archive.ts";
import { type Member, memberPath, pathIn, tidyName } from "../../files/archives/member.ts";
import type { ByteSource } from "../../files/line_reader.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import { isInside } from "../../policy/paths.ts";
import { compileGlobs } from "../../text/glob/glob.ts";
import { requireSmallContents } from "./size.ts";

export interface ExtractRequest {
  path: string;
  dest: string;
  /** Empty for every member. */
  globs: readonly string[];
  overwrite: boolean;
}

export async function planExtract(plan: Plan, request: ExtractRequest): Promise<ChangeNotes> {
  const { policy, job } = plan;
  const archive = await plan.resolve(request.path, "read");
  const folder = await plan.resolve(request.dest, "append");
  const source: ByteSource = {
    size: plan.size(archive),
    read: (start, length) => plan.readPart(archive, start, length),
  };
  const globs = request.globs.map((glob) => ({ glob, compiled: compileGlobs([glob]) }));
  const unmatched = new Set(request.globs);
  const extraction = new Extraction(plan, folder, request.overwrite);
  const skipped: string[] = [];
  let refusal: (() => void) | undefined;
  plan.mkdir(folder);
  for await (const member of membersOf(source, archive.shown, job)) {
    const inside = memberPath(archive, member, policy);
    if (!policy.permits(inside, "list")) continue;
    const matching = globs.filter(({ compiled }) => withFolders(member).some(compiled.matches));
    if (globs.length > 0 && matching.length === 0) continue;
    for (const { glob } of matching) unmatched.delete(glob);
    if (leavesFolder(member.name)) throw outside(member.name, folder);
    const target = pathIn(folder, member, policy);
    if (!policy.permits(inside, "read")) refusal ??= () => policy.require(inside, "read");
    else if (!policy.permits(target, "append")) refusal ??= () => policy.require(target, "append");
    else if (await extraction.add(member)) continue;
    skipped.push(printable(member.name));
  }
  await extraction.checkLinks();
  if (extraction.count === 0) refusal?.();
  const [noMatch] = namedList("No member matches", [...unmatched]);
  if (noMatch && extraction.count === 0) throw new ToolError("NOT_FOUND", noMatch, "read_file lists the members.");
  return {
    fields: { members: extraction.count },
    partial: skipped.length > 0 || unmatched.size > 0,
    remarks: [
      ...namedList("Skipped, being protected, devices, or hard links to skipped files", skipped),
      ...noMatch ? [noMatch] : [],
    ],
  };
}

/** A member and the folders above it, since a glob that names a folder takes what is in it. */
function withFolders({ name, kind }: Member): { relative: string; isFolder: boolean }[] {
  return name.split("/").map((_, at, segments) => ({
    relative: segments.slice(0, at + 1).join("/"),
    isFolder: at < segments.length - 1 || kind === "dir",
  }));
}

function leavesFolder(name: string): boolean {
  return /^([\\/]|[a-z]:[\\/]|\.\.(\/|$))/i.test(posix.normalize(name.replaceAll("\\", "/")));
}

function outside(name: string, folder: AllowedPath): ToolError {
  return new ToolError(
    "NOT_ALLOWED",
    `The member ${printable(name)} leads outside ${folder.shown}, so nothing was extracted.`,
    "Choose the members that you need with members.",
  );
}

/** Plans members into one folder. */
class Extraction {
  /** The members planned so far, by name. */
  readonly #made = new Map<string, AllowedPath>();
  readonly #links: string[] = [];
  #bytes = 0;

  constructor(private readonly plan: Plan, private readonly folder: AllowedPath, private readonly overwrite: boolean) {}

  get count(): number {
    return this.#made.size;
  }

  /** False for a member that cannot be made. */
  async add(member: Member): Promise<boolean> {
    const { plan } = this;
    const { name, kind, mode } = member;
    const bytes = kind === "dir" ? new Uint8Array() : await this.#contentOf(member);
    if (!bytes) return false;
    const followed = await this.#locate(name, { follow: kind !== "link" });
    const path = kind === "dir" ? followed : await this.#locate(name, { follow: false });
    if (kind === "dir") {
      plan.mkdir(path);
    } else if (kind === "link") {
      await this.#addLink(name, path, new TextDecoder().decode(bytes));
    } else {
      await this.#makeRoom(name, path, "file");
      // The owner can always write it, and no one else can.
      plan.write(path, bytes, { whole: true, mode: mode && mode & 0o777 ? mode & 0o755 | 0o600 : undefined });
    }
    this.#made.set(name, path);
    return true;
  }

  /** Call it last, because a later link can change where an earlier one leads. */
  async checkLinks(): Promise<void> {
    for (const name of this.#links) await this.#locate(name, { follow: true });
  }

  /** A hard link becomes a copy of the member that it names. */
  async #contentOf({ kind, size, read }: Member): Promise<Uint8Array | undefined> {
    if (kind === "other") return undefined;
    this.#charge(size);
    const bytes = await read();
    if (kind !== "hard link") return bytes;
    const name = tidyName(new TextDecoder().decode(bytes));
    if (leavesFolder(name)) throw outside(name, this.folder);
    const original = this.#made.get(name);
    if (!original || this.plan.kind(original) !== "file") return undefined;
    this.#charge(this.plan.size(original));
    return this.plan.readPart(original, 0, this.plan.size(original));
  }

  #charge(bytes: number): void {
    this.#bytes += bytes;
    requireSmallContents(this.#bytes);
  }

  async #addLink(name: string, path: AllowedPath, target: string): Promise<void> {
    if (leavesFolder(posix.isAbsolute(target) ? target : posix.join(posix.dirname(name), target))) {
      throw outside(name, this.folder);
    }
    if (this.plan.kind(path) === "link" && this.plan.linkTarget(path) === target) return;
    await this.#makeRoom(name, path, "link");
    this.plan.symlink(path, target);
    this.#links.push(name);
  }

  async #locate(name: string, { follow }: { follow: boolean }): Promise<AllowedPath> {
    const { plan, folder } = this;
    const path = await plan.resolve(`./${name}`, "list", { base: folder, follow });
    if (!isInside(folder.real, path.real, plan.policy.machine)) throw outside(name, folder);
    return path;
  }

  /** A name that an archive repeats is a newer version, so it needs no `overwrite`. */
  async #makeRoom(name: string, path: AllowedPath, needed: "file" | "link"): Promise<void> {
    const there = this.plan.kind(path);
    if (!there) return;
    if (there === "dir" || !(this.overwrite || this.#made.has(name))) {
      const hint = `Choose another dest_path${there === "dir" ? "" : ", or pass overwrite: true"}.`;
      throw new ToolError("EXISTS", `${path.shown} already exists${there === "dir" ? ", as a folder" : ""}.`, hint);
    }
    if (there !== "file" || needed !== "file") await this.plan.trash(path);
  }
}
