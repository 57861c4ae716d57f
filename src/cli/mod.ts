// The command line. main.ts parses it against the tables in flags.ts and commands.ts, which also produce the help, and
// then serves MCP or runs a command. A command that reaches files opens the same session as a server does
// (terminal_session.ts), and prints the typed values that it gets back.
