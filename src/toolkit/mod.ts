// What tools are made of. A tool is one `defineTool` call (tool.ts), and its schemas, the reading of its arguments, its
// manual page and its policy and crash tests all follow from that definition.
//
// `run` returns typed fields, and a pure `render` makes the text from them. Both forms must fit the one budget in
// page.ts. A tool that changes files only fills a plan: report/ describes the change, in the same way for every tool.
