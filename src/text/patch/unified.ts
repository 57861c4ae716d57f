// Unified diffs: plain, from git, or inside mails and logs. The `diff` package's parser rejects wrong counts.
import { isDirective } from "./envelope.ts";
import { endOfHeaders, readHunk } from "./hunk.ts";
import { badLine, type FilePatch } from "./model.ts";
import { COMMIT_START, FENCE, hunkBody, isNamePair, startsFile, UNSPELLED } from "./unified_body.ts";
import { GIT_FIELD, interpret, type Section } from "./unified_header.ts";

const BULLET_OR_RULE = /^(- \S|-{2,}\s*$)/;

class UnifiedReader {
  readonly sections: Section[] = [];
  #commit = 0;
  #isMail = false;
  #isFenced = false;
  /** A commit's message or a mail's signature can hold any line. */
  #place: "prose" | "message" | "file" = "prose";

  constructor(private readonly lines: readonly string[]) {}

  /** Reads what starts at a line, and returns the index after it. */
  read(at: number): number {
    const { lines } = this;
    const line = lines[at];
    if (/^(diff --(cc|combined) |@@@ -)/.test(line)) {
      throw badLine(lines, at, "starts the combined diff of a merge", "Send a diff against one parent.");
    }
    if (line.startsWith("diff --git ")) this.#open({ gitLine: line });
    else if (COMMIT_START.test(line)) {
      this.#commit++;
      this.#isMail = line.startsWith("From");
      this.#place = "message";
    } else if (this.#place === "message" ? startsFile(lines, at) : isNamePair(lines, at)) {
      (this.#unfinishedGitHeader() ?? this.#open()).pair = [line, lines[at + 1]];
      return at + 2;
    } else if (this.#place === "message") return at + 1;
    else if (line.startsWith("@@")) return this.#readHunk(at);
    else this.#readOther(at);
    return at + 1;
  }

  #open(start: Partial<Section> = {}): Section {
    this.#place = "file";
    this.sections.push({ fields: {}, hunks: [], commit: this.#commit, ...start });
    return this.sections.at(-1)!;
  }

  #unfinishedGitHeader(): Section | undefined {
    const last = this.sections.at(-1);
    return this.#place === "file" && last?.gitLine && !last.pair && last.hunks.length === 0 ? last : undefined;
  }

  #readHunk(at: number): number {
    const section = this.sections.at(-1) ?? this.#open();
    const start = endOfHeaders(this.lines, at);
    const around = { isGit: section.gitLine !== undefined, isMail: this.#isMail, isFenced: this.#isFenced };
    const { body, end } = hunkBody(this.lines, start, around);
    if (body.length > 0) section.hunks.push(readHunk(this.lines.slice(at, start), body));
    else if (start > at && end === this.lines.length) {
      throw badLine(this.lines, at, "opens an empty hunk, so the patch may be cut short", "Send the patch whole.");
    }
    return end;
  }

  #readOther(at: number): void {
    const { lines } = this;
    const line = lines[at];
    const field = GIT_FIELD.exec(line);
    const header = this.#unfinishedGitHeader();
    if (field && header) header.fields[field[1]] = field[2];
    else if (isDirective(line)) {
      throw badLine(lines, at, "belongs to an envelope, not to a unified diff", "Send each in a call of its own.");
    } else if (UNSPELLED.test(line)) {
      const file = header ? ` (${header.gitLine})` : "";
      throw badLine(
        lines,
        at,
        `stands for a binary file, a submodule or a file that the diff leaves out${file}`,
        "Take that part out of the patch. Use write_file with content_base64, copy_file or delete_file for it.",
      );
    } else if (FENCE.test(line)) [this.#isFenced, this.#place] = [!this.#isFenced, "prose"];
    else if (line === "-- " && this.#isMail) this.#place = "message";
    else if (field && /mode$|^rename|^copy/.test(field[1])) {
      throw badLine(lines, at, "is outside a git header", "Put it right below the file's diff --git line.");
    } else if (/^[+-]/.test(line) && (this.#place === "file" || !BULLET_OR_RULE.test(line))) {
      throw badLine(
        lines,
        at,
        "is outside any hunk",
        "Send a unified diff: --- and +++ lines, then @@ above each hunk.",
      );
    }
  }
}

export function parseUnified(lines: readonly string[]): FilePatch[] {
  const reader = new UnifiedReader(lines);
  for (let at = 0; at < lines.length;) at = reader.read(at);
  return reader.sections.map(interpret);
}
