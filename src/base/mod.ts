// What every layer and every thread may use: coded errors, the log, the owner's settings, and facts about the machine
// and the program. Nothing here imports another folder.
//
// A failure that a caller can act on is a `ToolError`, with a code and a hint. Work that may fail without harm goes
// through `bestEffort`, so that the log shows it. Settings and the machine are plain data, so they cross threads.
