// Someone else's server, with tools of its own before and after ours. Its arguments are the store's flag and the roots.
// SDK says which major version it is built on.
import { McpServer as McpServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { McpServer as McpServerV2 } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const isV2 = Deno.env.get("SDK") === "2";
const McpServer = isV2 ? McpServerV2 : McpServerV1;
const { registerTools } = await import(Deno.env.get("LIBRARY"));
const [store, ...roots] = Deno.args;
const server = new McpServer({ name: "host", version: "1" });
const says = (text) => () => ({ content: [{ type: "text", text: text() }] });

server.registerTool("own_permissions", {}, says(() => Deno.permissions.querySync({ name: "run" }).state));
const files = registerTools(server, { roots, backupDir: store.split("=")[1], ...JSON.parse(Deno.env.get("OPTIONS")) });
server.registerTool("own_read", {}, says(() => Deno.readTextFileSync(`${roots[0]}/../outside/private.txt`)));
process.stdin.on("end", () => files.close());
if (isV2) serveStdio(() => server);
else await server.connect(new StdioServerTransport());
