// Contents that a plan names but does not hold, because they are too large.
import { createHash } from "node:crypto";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { chunksOf } from "../../disk/stored_bytes.ts";
import type { Job } from "../../threads/job.ts";
import { changedMeanwhile } from "../steps/step_context.ts";
import type { Content } from "../steps/steps.ts";

/** Makes the bytes again each time that it is called. A chunk is good only until the next is taken. */
export type Chunks = () => AsyncIterable<Uint8Array>;

/** Planning writes nothing, so the bytes are made again when the change is recorded. From then on the store has them. */
export interface Streamed extends Content {
  chunks: Chunks;
}

/** Whether a content is too large to read whole. */
export function isStreamed({ size }: Pick<Content, "size">): boolean {
  return size > LIMITS.editedFile.value;
}

export function chunksOfFile(path: AllowedPath, length: number, job: Job): Chunks {
  return async function* (): AsyncGenerator<Uint8Array> {
    for (const chunk of chunksOf({ path, length })) {
      yield chunk;
      await job.yieldIfDue();
    }
  };
}

/** A content whose bytes come from `file`. Making them is CONFLICT if they turn out to be other bytes. */
export function streamedFrom(file: AllowedPath, { hash, size }: Content, chunks: Chunks): Streamed {
  return {
    hash,
    size,
    async *chunks(): AsyncGenerator<Uint8Array> {
      const found = createHash("sha256");
      for await (const chunk of chunks()) {
        found.update(chunk);
        yield chunk;
      }
      if (found.digest("hex") !== hash) throw changedMeanwhile(file);
    },
  };
}
