// The `call` command.
import { Buffer } from "node:buffer";
import { messageOf, StartError } from "../errors.ts";
import { Fence } from "../fence/fence.ts";
import type { Approval, CallReply, ContentBlock } from "../messages.ts";
import { writeAll } from "../write_all.ts";
import { addRoot, type Invocation, startAuditLog } from "./invocation.ts";

export async function runCall({ settings, words: [tool, ...words] }: Invocation): Promise<number> {
  if (!tool) throw new StartError("call needs a tool's name. To list the tools: fencefs call help");
  const args = Object.fromEntries(words.flatMap(readArguments));
  if (settings.roots.length === 0) addRoot(settings, ".", "write");
  await startAuditLog(settings);

  const fence = new Fence(settings, { approve: (_id, message) => ask(message), progress: () => Promise.resolve() });
  fence.setRoots(settings.roots);
  const reply = await fence.call({ id: 1, tool, args, wantsProgress: false });
  await fence.close();

  await (reply.isError ? printError(reply) : printResult(tool, reply));
  return reply.isError ? 1 : 0;
}

/** A value after `=` stays a string: the core knows each parameter's type, and reads it as that. */
function readArguments(word: string): [string, unknown][] {
  if (word.trimStart().startsWith("{")) {
    try {
      return Object.entries(JSON.parse(word));
    } catch (error) {
      throw new StartError(`${word} is not JSON: ${messageOf(error)}. Quote it for your shell, or write key=value.`);
    }
  }
  const equals = word.indexOf("=");
  if (equals < 1) throw new StartError(`"${word}" is neither a JSON object nor key=value. Did you mean path=${word}?`);
  return [[word.slice(0, equals), word.slice(equals + 1)]];
}

async function ask(message: string): Promise<Approval> {
  if (!Deno.stdin.isTerminal()) return "unavailable";
  // The diff holds file contents, whose escape codes could redraw the question.
  await writeAll(Deno.stderr, `${message.replace(/[^\P{Cc}\n\t]/gu, "\ufffd")}\nApply this change? [y/N] `);
  const buffer = Buffer.alloc(1024);
  const answer = buffer.toString("utf8", 0, await Deno.stdin.read(buffer) ?? 0);
  return /^y(es)?$/i.test(answer.trim()) ? "approved" : "denied";
}

async function printResult(tool: string, { content }: CallReply): Promise<void> {
  for (const [index, block] of content.entries()) {
    if (tool !== "read_file") await writeAll(Deno.stdout, asLines(block));
    // A read ends with its range and hash. Those go to stderr, so that the body can be piped.
    else if (index > 0 && index === content.length - 1) await writeAll(Deno.stderr, asLines(block));
    else if (block.type === "text") await writeAll(Deno.stdout, block.text);
    else await writeAll(Deno.stdout, Deno.stdout.isTerminal() ? asLines(block) : Buffer.from(block.data, "base64"));
  }
}

function printError({ content }: CallReply): Promise<void> {
  const { code, message, hint, retryable: _, ...details } = JSON.parse(asLines(content[0])).error;
  const more = Object.entries(details).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  return writeAll(Deno.stderr, `${code}: ${message}\n${more.join("")}${hint}\n`);
}

function asLines(block: ContentBlock): string {
  if (block.type !== "text") return `(${block.mimeType}: redirect the output to save it)\n`;
  return block.text.endsWith("\n") ? block.text : `${block.text}\n`;
}
