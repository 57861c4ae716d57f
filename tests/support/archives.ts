// Makes tar files by hand, so that tests do not rest on the library that the product uses.
import { Buffer } from "node:buffer";

/** `type` is tar's flag: "0" a file, "1" a hard link, "2" a symbolic link, "5" a folder, "6" a pipe. */
export function tarHeader(name, { size = 0, type = "0", target = "", mode = 0o644 } = {}) {
  const header = Buffer.alloc(512);
  const octal = (value, digits) => value.toString(8).padStart(digits, "0");
  header.write(name, 0);
  header.write(octal(mode, 7), 100);
  header.write(octal(size, 11), 124);
  header.write(octal(1_700_000_000, 11), 136);
  header.write(`${" ".repeat(8)}${type}${target}`, 148);
  header.write("ustar\x0000", 257);
  header.write(`${octal(header.reduce((sum, byte) => sum + byte), 6)}\0`, 148);
  return header;
}

/** Each value is a file's text, or `tarHeader`'s options with an optional `text`. */
export function tar(members) {
  const blocks = Object.entries(members).flatMap(([name, member]) => {
    const { text = "", ...options } = typeof member === "string" ? { text: member } : member;
    const body = Buffer.from(text);
    return [tarHeader(name, { size: body.length, ...options }), body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
