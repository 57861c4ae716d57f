// The main thread's part for one client, be it an MCP client or the terminal. A `Session` waits until the roots are
// known and a slot is free, passes each call to the fence, routes approvals and progress back to the caller, and writes
// the audit log.
