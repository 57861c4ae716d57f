import { join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { GitRequest, StoredFile } from "../../threads/git_messages.ts";
import { isOnDisk, requireTracked } from "./known_paths.ts";
import type { Answer } from "./answer.ts";
import { leftOut, NAMES_ONLY, SAFE_DIFF } from "./read_actions.ts";
import type { Repository } from "./repository.ts";

const MODE = { absent: "000000", executable: "100755", link: "120000", submodule: "160000" };

/** Changes the index itself. For the work tree it only gives the files, and the core writes them. */
export async function restore(request: GitRequest, repository: Repository): Promise<Answer> {
  if (request.paths.length === 0) {
    throw new ToolError("VALIDATION", "restore needs paths.", 'paths: ["."] restores everything.');
  }
  const source = request.rev ? [await repository.revision(request.rev)] : [];
  await requireTracked(
    request.paths,
    repository,
    source[0] ?? (request.staged ? await repository.commit("HEAD") : undefined),
  );
  const pathspec = repository.pathspec(request.paths);
  const unsaved = new Set(await repository.list(["diff", ...NAMES_ONLY, "--diff-filter=d", ...pathspec]));
  const requireForce = (names: string[]): void => {
    const lost = names.filter((name) => unsaved.has(name)).map((name) => repository.show(name));
    if (lost.length === 0 || request.force || request.dryRun) return;
    const hint = request.staged ? "That staged version would be lost." : "backup undo_last brings it back.";
    throw new ToolError(
      "CONFLICT",
      `This would drop work in ${lost.slice(0, 10).join(", ")}.`,
      `force: true goes ahead. ${hint}`,
    );
  };

  if (request.staged) {
    const names = await repository.list(["diff", "--cached", ...NAMES_ONLY, ...source, ...pathspec]);
    requireForce(names);
    if (!request.dryRun) await repository.run(["reset", "--quiet", ...source, ...pathspec]);
    return {
      output: names.filter((name) => repository.mayName(name)).map((name) => `unstage ${repository.show(name)}`)
        .join("\n"),
    };
  }
  const raw = await repository.list([
    "diff",
    ...SAFE_DIFF,
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "-z",
    ...source,
    ...pathspec,
  ]);
  const entries = raw.flatMap((line, index) =>
    index % 2 === 0 ? [{ name: raw[index + 1], facts: line.split(" ") }] : []
  );
  if (entries.some(({ facts }) => facts.at(-1) === "U" || facts[0].startsWith("::"))) {
    throw new ToolError(
      "CONFLICT",
      "Some of those files have merge conflicts.",
      'Say which version to take with rev, such as "HEAD".',
    );
  }
  const wanted = entries.filter(({ name, facts }) =>
    repository.permits(name, "read") && !facts.slice(0, 2).some((mode) => mode.endsWith(MODE.submodule))
  );
  if (wanted.length > LIMITS.restoredFiles.value) {
    throw new ToolError("TOO_LARGE", `That is over ${LIMITS.restoredFiles.text}.`, "Restore a folder at a time.");
  }
  // Git calls a name deleted even when an untracked file or a folder has taken its place.
  for (const { name, facts } of wanted) {
    if (facts[1] === MODE.absent && isOnDisk(join(repository.top, name))) unsaved.add(name);
  }
  requireForce(wanted.map(({ name }) => name));
  await repository.refuseFiltered(wanted.map(({ name }) => name));
  const files: StoredFile[] = [];
  for (const { name, facts: [mode, , id] } of wanted) files.push(await storedFile(name, mode.slice(1), id, repository));
  const closed = entries.map(({ name }) => name).filter((name) => !repository.permits(name, "read"));
  return { output: "", files, notes: leftOut(closed, repository) };
}

async function storedFile(name: string, mode: string, id: string, repository: Repository): Promise<StoredFile> {
  const file = { path: join(repository.top, name), executable: mode === MODE.executable };
  if (mode === MODE.absent) return file;
  if (mode === MODE.link && repository.setting("core.symlinks") !== "false") {
    return { ...file, linkTarget: (await repository.run(["cat-file", "blob", id])).stdout };
  }
  // --filters gives the line ends and the encoding that a checkout would write.
  const { stdoutBytes } = await repository.run(["cat-file", "--filters", `--path=${name}`, id]);
  return { ...file, bytes: new Uint8Array(stdoutBytes) };
}
