// Someone else's server, with tools of its own before and after ours. Its arguments are the store's flag and the roots.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const { registerTools } = await import(Deno.env.get("LIBRARY"));
const [store, ...roots] = Deno.args;
const server = new McpServer({ name: "host", version: "1" });
const says = (text) => () => ({ content: [{ type: "text", text: text() }] });

server.registerTool("own_permissions", {}, says(() => Deno.permissions.querySync({ name: "run" }).state));
const files = registerTools(server, { roots, backupDir: store.split("=")[1], ...JSON.parse(Deno.env.get("OPTIONS")) });
server.registerTool("own_read", {}, says(() => Deno.readTextFileSync(`${roots[0]}/../outside/private.txt`)));
process.stdin.on("end", () => files.close());
await server.connect(new StdioServerTransport());
