// GitLab runs a line such as "/close" in a comment as a command. It drops carriage returns before it looks, and each
// version adds commands and changes what counts as a code block, so every line of that shape is treated alike.
const COMMAND_LINE = /^(?=\/\w+(?:\s|$))/gm;

/** The comment with a space before each line that could be a quick action. Outside code, Markdown does not show it. */
export function withoutQuickActions(body: string): string {
  const text = body.replace(/\r\n?/g, "\n");
  // A space at the very start could be trimmed away, so there the slash is escaped.
  return text.replace(/^(\s*)(?=\/\w+(?:\s|$))/, "$1\\").replace(COMMAND_LINE, " ");
}
