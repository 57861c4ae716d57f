// The `call` command.
import { Buffer } from "node:buffer";
import { messageOf, StartError } from "../base/errors.ts";
import { writeAll } from "../base/write_all.ts";
import type { CallReply, ContentBlock } from "../threads/core_messages.ts";
import type { Invocation } from "./invocation.ts";
import { harmlessText } from "./terminal.ts";
import { describeFailure, failureOf, inTerminalSession } from "./terminal_session.ts";

export async function runCall({ settings, words: [tool, ...words] }: Invocation): Promise<number> {
  if (!tool) throw new StartError("call needs a tool's name. To list the tools: fencefs call help");
  const args = Object.fromEntries(words.flatMap(readArguments));
  const reply = await inTerminalSession(settings, (call) => call(tool, args));
  const failure = failureOf(reply);
  await (failure ? writeAll(Deno.stderr, describeFailure(failure)) : printResult(tool, reply));
  return failure ? 1 : 0;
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

async function printResult(tool: string, { content }: CallReply): Promise<void> {
  for (const [index, block] of content.entries()) {
    if (tool !== "read_file") await print(asLines(block));
    // A read ends with its range and hash. Those go to stderr, so that the body can be piped.
    else if (index > 0 && index === content.length - 1) await writeAll(Deno.stderr, harmlessText(asLines(block)));
    else if (block.type === "text") await print(block.text);
    else if (Deno.stdout.isTerminal()) await print(asLines(block));
    else await writeAll(Deno.stdout, Buffer.from("data" in block ? block.data : block.resource.blob, "base64"));
  }
}

/** A pipe gets the text exactly. */
function print(text: string): Promise<void> {
  return writeAll(Deno.stdout, Deno.stdout.isTerminal() ? harmlessText(text) : text);
}

function asLines(block: ContentBlock): string {
  if (block.type === "text") return block.text.endsWith("\n") ? block.text : `${block.text}\n`;
  return `(${("data" in block ? block : block.resource).mimeType}: redirect the output to save it)\n`;
}
