import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { BLOCK_BYTES, LineReader } from "../../src/files/line_reader.ts";
import { Job } from "../../src/threads/job.ts";

const over = (size, read, job = new Job()) => new LineReader({ size, read }, Uint8Array.of(10), 0, job);
const holding = (bytes, size = bytes.length) => over(size, (start, length) => bytes.subarray(start, start + length));

Deno.test("a tail of a terabyte reads only its last block", async () => {
  let bytesRead = 0;
  const lines = over(2 ** 40, (_start, length) => Buffer.alloc(length, "1234567\n", void (bytesRead += length)));
  assert.deepEqual(await lines.backward(lines.size, 100), { position: 2 ** 40 - 800, lines: 100 });
  assert.equal(bytesRead, BLOCK_BYTES);
});

Deno.test("a line end is found on either side of a block's edge", async () => {
  for (const length of [BLOCK_BYTES - 1, BLOCK_BYTES, BLOCK_BYTES + 1]) {
    const lines = holding(Buffer.from("\n".padStart(length, "x") + "yz"));
    assert.deepEqual(await lines.forward(0, 1), { position: length, lines: 1 });
    assert.deepEqual(await lines.backward(lines.size, 1), { position: length, lines: 1 });
    assert.equal(Buffer.from(await lines.bytes(length - 2, length + 9)).toString(), "x\nyz");
  }
});

Deno.test("a scan ends when the file has shrunk under it", async () => {
  assert.deepEqual(await holding(Buffer.from("a\nb"), 1e9).forward(0, Infinity), { position: 3, lines: 2 });
});

Deno.test("a scan stops when its call is cancelled", async () => {
  const control = new AbortController();
  const lines = over(2 ** 40, (_start, length) => (control.abort(), new Uint8Array(length)), new Job(control.signal));
  await assert.rejects(lines.forward(0, 1), { code: "CANCELLED" });
});
