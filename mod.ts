export { registerTools, type Registration, type ToolsOptions } from "./src/mcp/library.ts";
