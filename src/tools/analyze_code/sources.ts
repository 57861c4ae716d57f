// The text files that an analysis is to see, and a record of those that it did not.
import { LIMITS } from "../../base/limits.ts";
import { namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { OpenFile } from "../../files/open_file.ts";
import { Candidates, isUnreadable } from "../../search/content/candidates.ts";
import type { Selection } from "../../search/walk/selection.ts";
import { endingOf } from "../../text/line_endings.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Analysis, Source } from "./analysis.ts";

export class Sources {
  binaries = 0;
  readonly #protected: string[] = [];
  readonly #tooLarge: string[] = [];
  readonly #unreadable: string[] = [];
  readonly #candidates?: Candidates;
  #stoppedAt?: AllowedPath;
  #steps = 0;

  constructor(
    private readonly selection: Selection,
    private readonly analysis: Pick<Analysis, "query" | "reads" | "readsAnyText">,
    private readonly context: ToolContext,
  ) {
    if (analysis.query) this.#candidates = new Candidates(selection, analysis.query, context);
  }

  /** Set if time ran out: this file and those after it were not read. */
  get stoppedAt(): AllowedPath | undefined {
    return this.#candidates?.stoppedAt ?? this.#stoppedAt;
  }

  /** In the order of their paths. */
  async *all(): AsyncGenerator<Source> {
    for await (const path of this.#candidates?.files() ?? this.#everyFile(this.selection)) {
      const text = this.analysis.readsAnyText || this.analysis.reads(path.shown) ? await this.#textOf(path) : undefined;
      // Only ripgrep rules out a file in a wide encoding, and the answer must not depend on that.
      if (text !== undefined && this.analysis.query?.mayBeIn(text) !== false) yield { name: path.shown, text };
      await this.context.job.yieldIfDue();
    }
  }

  /**
   * The prefilter counts protected files, code or not, and only in a small tree. If there are some, this walks `again`
   * to name those that matter. False if the tree is too large to tell.
   */
  async nameProtected(again: () => Selection): Promise<boolean> {
    if (!this.#candidates) return true;
    const { counts } = this.#candidates;
    if (counts?.protected) await Array.fromAsync(this.#everyFile(again()));
    return counts !== undefined;
  }

  /** Sentences on the files that were skipped. */
  gaps(): string[] {
    return [
      ...namedList("Protected, not read", this.#protected),
      ...namedList(`Skipped, over ${LIMITS.checkedFile.text}`, this.#tooLarge),
      ...namedList("Could not read", this.#unreadable),
    ];
  }

  async *#everyFile(selection: Selection): AsyncGenerator<AllowedPath> {
    const { policy, job } = this.context;
    const { walker } = selection;
    for await (const entries of selection.files()) {
      for (const entry of entries) {
        const path = this.analysis.reads(entry.name) ? walker.admit(entry) : undefined;
        if (!path) continue;
        if (walker.isOutOfTime) {
          this.#stoppedAt = path;
          return;
        }
        if (!this.#candidates) job.report({ progress: ++this.#steps, message: `Analyzing ${path.shown}` });
        if (policy.permits(path, "read")) yield path;
        else this.#protected.push(path.shown);
      }
    }
  }

  async #textOf(path: AllowedPath): Promise<string | undefined> {
    try {
      // Reading would report progress of its own, on another scale.
      using file = OpenFile.open(path, { ...this.context, job: this.context.job.part() });
      const content = await file.content();
      if (!("codec" in content)) this.binaries++;
      else if (file.size > LIMITS.checkedFile.value) this.#tooLarge.push(path.shown);
      else {
        const text = content.codec.decode(file.read(content.encoding.bomLength, file.size));
        return endingOf(text) === "\r" ? text.replaceAll("\r", "\n") : text;
      }
    } catch (error) {
      if (isUnreadable(error)) this.#unreadable.push(path.shown);
    }
    return undefined;
  }
}
