// Turns one line from the client into a message, or into the answer that says why it is not one.
import {
  isJSONRPCErrorResponse,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResultResponse,
  type JSONRPCMessage,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { messageOf, ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { log } from "../base/log.ts";
import { replyOf } from "../fence/failures.ts";
import { edgesOf, type Line, type LongLine } from "./line_splitter.ts";

const MEGABYTE = 1024 ** 2;

const SIMPLE_MEMBER = String.raw`\s*"\w+"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+)\s*`;
const LEADING_MEMBERS = new RegExp(String.raw`^\s*\{((?:${SIMPLE_MEMBER},)+)`);
const TRAILING_MEMBERS = new RegExp(String.raw`((?:,${SIMPLE_MEMBER})+)\}\s*$`);

// Fatal, because a replacement character could end up in a file.
const decoder = new TextDecoder("utf-8", { fatal: true });

type Fields = Record<string, unknown>;

/** Neither is set for a line that needs no answer, such as a blank one. A batch gets a refusal for each request. */
export interface Incoming {
  message?: JSONRPCMessage;
  refusals?: Fields[];
}

export function readIncoming(line: Line): Incoming {
  if (!(line instanceof Uint8Array)) return refuseLongLine(line);
  let value: unknown;
  try {
    const text = decoder.decode(line);
    if (text.trim() === "") return {};
    value = JSON.parse(text);
  } catch (error) {
    return refuse(
      requestIdIn(edgesOf(line)),
      ProtocolErrorCode.ParseError,
      `The line is not JSON (${messageOf(error)}). Send one UTF-8 message per line.`,
    );
  }
  if (Array.isArray(value)) return refuseBatch(value);
  const fields: Fields = Object(value);
  if (!("method" in fields) && ("result" in fields || "error" in fields)) {
    if (isJSONRPCResultResponse(value) || isJSONRPCErrorResponse(value)) return { message: value };
    // Replying to a response could start an endless exchange.
    log("warn", "A malformed response from the client was dropped.");
    return {};
  }
  dropNull(fields, "params");
  dropNull(Object(fields.params), "arguments");
  if ("id" in fields ? isToolCall(fields) || isJSONRPCRequest(value) : isJSONRPCNotification(value)) {
    return { message: value as JSONRPCMessage };
  }
  const shape = '{"jsonrpc":"2.0","id":1,"method":"...","params":{...}}';
  return refuse(
    fields.id,
    ProtocolErrorCode.InvalidRequest,
    `The line is not a JSON-RPC message. A request looks like ${shape}.`,
  );
}

/** The SDK never sees these, so they need not pass its slower check. */
function isToolCall({ jsonrpc, id, method }: Fields): boolean {
  return method === "tools/call" && jsonrpc === "2.0" && (typeof id === "string" || Number.isInteger(id));
}

function dropNull(fields: Fields, name: string): void {
  if (fields[name] === null) delete fields[name];
}

function refuseBatch(members: unknown[]): Incoming {
  const message = "Batches are not supported. Send one message per line.";
  const ids = members.map(Object).filter((member) => "method" in member && "id" in member).map(({ id }) => id);
  if (ids.length === 0) return refuse(null, ProtocolErrorCode.InvalidRequest, message);
  log("warn", message);
  return { refusals: ids.map((id) => errorResponse(id, ProtocolErrorCode.InvalidRequest, message)) };
}

/** The id of a line that cannot be parsed. A response's id is ours, and would name the wrong request. */
function requestIdIn(line: LongLine): unknown {
  const { id, method } = outerMembers(line);
  const afterMembers = line.head.replace(LEADING_MEMBERS, "");
  return method || /^\s*"(method|params)"/.test(afterMembers) ? id : null;
}

function refuseLongLine(line: LongLine): Incoming {
  const error = new ToolError(
    "TOO_LARGE",
    `The message is ${Math.ceil(line.size / MEGABYTE)} MB, and the limit is ${LIMITS.message.text}.`,
    'Send it in parts: write_file with mode "append" adds to a file.',
  );
  const { id, method } = outerMembers(line);
  if (method !== "tools/call" || id === undefined) {
    return refuse(requestIdIn(line), ProtocolErrorCode.InvalidRequest, `${error.code}: ${error.message} ${error.hint}`);
  }
  return { refusals: [{ jsonrpc: "2.0", id, result: replyOf(error) }] };
}

/** The top-level strings and numbers before and after `params`. An `id` inside the arguments cannot match. */
function outerMembers({ head, tail }: LongLine): Fields {
  const members = [LEADING_MEMBERS.exec(head)?.[1].slice(0, -1), TRAILING_MEMBERS.exec(tail)?.[1].slice(1)];
  try {
    return JSON.parse(`{${members.filter(Boolean).join(",")}}`);
  } catch {
    return {};
  }
}

function refuse(id: unknown, code: ProtocolErrorCode, message: string): Incoming {
  log("warn", message);
  return { refusals: [errorResponse(id, code, message)] };
}

function errorResponse(id: unknown, code: ProtocolErrorCode, message: string): Fields {
  const usable = typeof id === "string" || typeof id === "number";
  return { jsonrpc: "2.0", id: usable ? id : null, error: { code, message } };
}
