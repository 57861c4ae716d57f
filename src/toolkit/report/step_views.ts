// What each step of a change looks like to a model or a person.
import { bestEffort } from "../../base/log.ts";
import type { Settings } from "../../base/settings.ts";
import { FileDecoder } from "../../files/decoder.ts";
import type { DocumentContext } from "../../files/documents/read_document.ts";
import { isStreamed } from "../../journal/plan/streamed.ts";
import { type Content, type Step, type StepOf, worthShowing } from "../../journal/steps/steps.ts";
import type { DiffFormat } from "../../operations/parameters.ts";
import type { Policy } from "../../policy/policy.ts";
import { countLines } from "../../text/diff/diff.ts";
import { countableByLf } from "../../text/line_endings.ts";
import { Job } from "../../threads/job.ts";
import { BoundedDiff, SIZES } from "./bounded_diff.ts";
import { comparable, compareVersions, decodeBoth } from "./compare.ts";
import { type FileRecord, recordOf } from "./file_record.ts";

const FEWEST_LINES_AT_RISK = 10;
const NO_BYTES = new Uint8Array();

export interface StepViews {
  files: FileRecord[];
  /** Unified hunks, within the format's size. */
  diff: string;
  isDiffCut: boolean;
  /** The files of which most lines changed or went. */
  mostlyChanged: string[];
}

export interface ViewOptions {
  policy: Policy;
  settings: Settings;
  broker: DocumentContext["broker"];
  format: DiffFormat;
  /** The most that the diff may take, as JSON. */
  diffBytes: number;
  /** Undefined for a streamed content, and for the bytes of an append that history does not keep. */
  bytesOf(content: Content, step: Step): Uint8Array | undefined;
  /** The steps that stand for an edit made outside. */
  outside?: ReadonlySet<Step>;
  /** The unfinished last lines that appends continue, by real path. */
  joinedLines?: ReadonlyMap<string, string>;
}

/** It cannot be cancelled, and a diff that fails is only noted, because it also runs after a change has been applied. */
export async function viewSteps(steps: readonly Step[], options: ViewOptions): Promise<StepViews> {
  const job = new Job();
  const shown = worthShowing(steps, options.policy.machine);
  const diff = new BoundedDiff(options.format, options.diffBytes);
  const views: StepViews = { files: [], diff: "", isDiffCut: false, mostlyChanged: [] };
  for (const step of shown) {
    await job.yieldIfDue();
    const record = recordOf(step, options.policy);
    if (options.outside?.has(step)) record.action += " outside";
    views.files.push(record);
    if (step.op === "write" || step.op === "unlink" || step.op === "append" || step.op === "truncate") {
      const add = (): Promise<number> => addContent(step, record, diff, { ...options, job, named: shown.length > 1 });
      const oldLines = await bestEffort(`make the diff of ${record.path}`, add);
      if (oldLines === undefined) {
        diff.add([`@@ ${record.path} (${record.action}; the diff could not be made)`]);
        continue;
      }
      if (step.op === "write" && oldLines >= FEWEST_LINES_AT_RISK && record.lines_removed! > oldLines / 2) {
        views.mostlyChanged.push(record.path);
      }
    }
  }
  return { ...views, diff: diff.toString(), isDiffCut: diff.isCut };
}

/** Adds the line counts to `record` and the hunks to `diff`. Resolves to the number of old lines. */
async function addContent(
  step: StepOf<"write" | "unlink" | "append" | "truncate">,
  record: FileRecord,
  diff: BoundedDiff,
  { bytesOf, policy, settings, broker, format, job, named, outside, joinedLines }: ViewOptions & {
    job: Job;
    named: boolean;
  },
): Promise<number> {
  const old = step.op === "truncate" ? step.tail : step.op === "append" ? undefined : step.before;
  const next = step.op === "append" ? step.tail : step.op === "write" ? step.after : undefined;
  const isTooLarge = step.op === "write" && old !== undefined && isStreamed(old);
  const [oldBytes, newBytes] = isTooLarge
    ? []
    : [old, next].map((content) => content ? bytesOf(content, step) : NO_BYTES);
  // Documents that come or go in bulk are not read, which would take long and show little.
  const readable = step.op === "write" && !step.encoding && (old || !named) && oldBytes && newBytes
    ? await comparable(record.path, [oldBytes, newBytes], { job, broker })
    : undefined;
  const [before, after] = readable?.versions ?? [oldBytes, newBytes];
  const encoding = readable?.encoding ?? (step.op === "write" ? step.encoding : undefined);
  const decoder = new FileDecoder(policy.at(step.path)!, { policy, settings }, encoding);
  const compared = old && next && before && after &&
    await compareVersions(before, after, decoder, { job, context: SIZES[format].context, shown: diff.sizeLeft });
  if (compared) {
    const { added, removed, isCoarse, lines, oldLines, newLines } = compared;
    Object.assign(record, { lines_added: added, lines_removed: removed });
    if (record.action === "overwritten") diff.add([`@@ ${record.path}:1 (overwritten, ${oldLines}→${newLines} lines)`]);
    else if (outside?.has(step)) diff.add([`@@ ${record.path} (${record.action})`]);
    else if (named) diff.add([`@@ ${record.path}`]);
    if (isCoarse) diff.add(["@@ (a coarse diff: some unchanged lines may count as changed)"]);
    diff.add(lines);
    return oldLines;
  }
  const texts = !(old && next) && before && after && (await decodeBoth(before, after, decoder))?.map(countableByLf);
  if (!texts) {
    diff.add([`@@ ${record.path} (${record.action}, ${old?.size ?? 0}→${next?.size ?? 0} bytes)`]);
    return 0;
  }
  const [oldLines, newLines] = texts.map(countLines);
  Object.assign(record, { lines_added: newLines, lines_removed: oldLines });
  diff.add([`@@ ${record.path}${"tail" in step ? "" : ":1"} (${record.action})`]);
  const joined = joinedLines?.get(step.path) ?? "";
  if (joined) diff.add([`-${joined}`]);
  diff.add(old ? prefixed("-", texts[0]) : prefixed("+", joined + texts[1]), SIZES[format].sent);
  return oldLines;
}

function* prefixed(mark: string, text: string): Iterable<string> {
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+$/g)) yield mark + line.replace(/\n$/, "");
}
