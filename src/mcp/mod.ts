// The protocol, and the only folder that imports the MCP SDK. transport.ts frames messages on stdio. Tool calls go
// straight to a host `Session` (tool_calls.ts), and the SDK's server handles the rest. A call asks for approval and
// roots through handshake_era.ts or stateless_era.ts, by the revision that it names. library.ts puts the same session
// behind someone else's server.
