// The protocol, and the only folder that imports the MCP SDK. transport.ts frames messages on stdio. Tool calls go
// straight to a host `Session` (tool_calls.ts), and the SDK's server handles the rest. library.ts puts the same session
// behind someone else's server.
