// Each major version of the SDK's client, in each era of the protocol that it speaks, behind one interface.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Server, serverCommand } from "./server.ts";

/** Each takes the arguments of `Server.start`. `call` gives the result as the SDK does. */
export const CLIENT_KINDS = {
  "version 1 client": startVersion1,
  "version 2 client, handshake": (args, options) => startVersion2("legacy", args, options),
  "version 2 client, 2026-07-28": (args, options) => startVersion2("modern", args, options),
};

async function startVersion1(args, options) {
  const { client } = await Server.start(args, options);
  return {
    call: (name, args, options) => client.callTool({ name, arguments: args }, undefined, options),
    rootsChanged: () => client.sendRootsListChanged(),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

async function startVersion2(era, args, { command = serverCommand(), env, listRoots, elicit }) {
  const capabilities = { ...listRoots && { roots: { listChanged: true } }, ...elicit && { elicitation: {} } };
  const versionNegotiation = { mode: era === "modern" ? { pin: "2026-07-28" } : "legacy" };
  const client = new Client({ name: "fencefs-tests", version: "1" }, { capabilities, versionNegotiation });
  if (listRoots) client.setRequestHandler("roots/list", listRoots);
  if (elicit) client.setRequestHandler("elicitation/create", ({ params }) => elicit(params));
  const [program, ...words] = [...command, ...args];
  await client.connect(
    new StdioClientTransport({ command: program, args: words, env: { ...Deno.env.toObject(), ...env } }),
  );
  assert.equal(client.getProtocolEra(), era);
  await client.listTools();
  return {
    call: (name, args, options) => client.callTool({ name, arguments: args }, options),
    rootsChanged: () => era === "legacy" && client.sendRootsListChanged(),
    [Symbol.asyncDispose]: () => client.close(),
  };
}
