// Bloom signatures of the 3-grams and 4-grams in a block of bytes, with ASCII letters folded.
import { Buffer } from "node:buffer";
import { SIGNED_BLOCK_BYTES } from "../../threads/index_messages.ts";

/** Blocks overlap by this much, so a needle lies whole in one of them. A longer needle is cut. */
export const LONGEST_NEEDLE = 64;
const HASH_BITS = 17;
const FEWEST_WORDS = 4;
/** A signature is halved for as long as no more than this share of its bits is then set. */
const FULLEST = 0.5;
/** Each costs a read in every group of signatures, and more of them rule out little more. */
const MOST_GRAMS = 32;

/** A gram stops at a character that a match may spell otherwise: a line ending, or what stands for bad bytes. */
const UNSURE = /[\p{Cc}\p{Cs}\ufffd]/u;
/** Only ASCII letters are folded here, and k and s have a third case outside ASCII. */
const UNSURE_IN_ANY_CASE = /[\p{Cc}\p{Cs}\ufffdkKsS]|(?!\p{ASCII})\p{Changes_When_Casemapped}/u;

const FOLDED = Uint8Array.from({ length: 256 }, (_, byte) => byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte);
const scratch = new Int32Array(2 ** HASH_BITS / 32);

/** Its number of bits is a power of two. A gram sets the bit at its hash modulo that number. */
export type Signature = Int32Array;

/** The hashes of a literal's grams: all that UTF-8 text must hold, and those that text in any narrow encoding must. */
export interface Grams {
  utf8: number[];
  ascii: number[];
}

const hash3 = (window: number): number => Math.imul(window & 0xffffff, 0x9e3779b1) >>> 32 - HASH_BITS;
const hash4 = (window: number): number => Math.imul(window, 0x85ebca6b) >>> 32 - HASH_BITS;

/** One for each block that starts before `end`. */
export function signaturesOf(bytes: Uint8Array, end: number): Signature[] {
  const signatures: Signature[] = [];
  for (let start = 0; start < Math.min(end, bytes.length); start += SIGNED_BLOCK_BYTES) {
    signatures.push(signBlock(bytes.subarray(start, start + SIGNED_BLOCK_BYTES + LONGEST_NEEDLE)));
  }
  return signatures;
}

function signBlock(block: Uint8Array): Signature {
  let words = FEWEST_WORDS;
  while (words < scratch.length && words * 8 < block.length) words *= 2;
  scratch.fill(0, 0, words);
  const mask = words - 1;
  for (let at = 0, window = 0; at < block.length; at++) {
    window = window << 8 | FOLDED[block[at]];
    const three = hash3(window);
    const four = hash4(window);
    scratch[three >>> 5 & mask] |= 1 << three;
    scratch[four >>> 5 & mask] |= 1 << four;
  }
  while (words > FEWEST_WORDS && bitsIfHalved(words / 2) <= words * 16 * FULLEST) {
    words /= 2;
    for (let at = 0; at < words; at++) scratch[at] |= scratch[at + words];
  }
  return scratch.slice(0, words);
}

function bitsIfHalved(half: number): number {
  let count = 0;
  for (let at = 0; at < half; at++) {
    let word = scratch[at] | scratch[at + half];
    word -= word >>> 1 & 0x55555555;
    word = (word & 0x33333333) + (word >>> 2 & 0x33333333);
    count += Math.imul(word + (word >>> 4) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

export function hasGrams(signature: Signature, hashes: readonly number[]): boolean {
  return hashes.every((hash) => (signature[hash >>> 5 & signature.length - 1] & 1 << hash) !== 0);
}

export function gramsOf(literal: string, ignoreCase: boolean): Grams {
  const unsure = ignoreCase ? UNSURE_IN_ANY_CASE : UNSURE;
  let start = "";
  for (const character of literal) {
    if (Buffer.byteLength(start + character) > LONGEST_NEEDLE) break;
    start += character;
  }
  const runs = start.split(unsure);
  return { utf8: hashesOf(runs), ascii: hashesOf(runs.flatMap((run) => run.split(/[^ -~]/))) };
}

function hashesOf(runs: string[]): number[] {
  const threes: number[] = [];
  const fours: number[] = [];
  for (const run of runs) {
    let window = 0;
    for (const [at, byte] of Buffer.from(run).entries()) {
      window = window << 8 | FOLDED[byte];
      if (at >= 2) threes.push(hash3(window));
      if (at >= 3) fours.push(hash4(window));
    }
  }
  // Sorting by hash spreads the chosen grams over the whole literal.
  return [...new Set([...fours.sort(), ...threes.sort()])].slice(0, MOST_GRAMS);
}
