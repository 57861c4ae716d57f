// The checks of source code, as tasks.
import { defineTask } from "../../threads/task.ts";
import { type Code, treeTask } from "../parse.ts";
import { credentialsIn } from "./credentials.ts";
import { dangerousCalls } from "./dangerous_calls.ts";
import { duplicateKeys } from "./duplicate_keys.ts";
import { syntaxFaults } from "./syntax_faults.ts";

/** A page that a server fills in is not yet the code that it will hold. */
const TEMPLATE_TAG = /\{[{%]|<[%?]/;

export const lintTree = treeTask("lint", (root, language, { name, text }) => {
  const isTemplate = root.hasError && /\.html?$/i.test(name) && TEMPLATE_TAG.test(text);
  const findings = isTemplate ? undefined : syntaxFaults(root, language, text);
  return { findings: [...findings ?? [], ...duplicateKeys(root)], isPartial: !findings };
});

export const findDangerousCalls = treeTask("dangerous_calls", (root, language) => ({
  findings: dangerousCalls(root, language),
  isPartial: root.hasError,
}));

export const findCredentials = defineTask({
  name: "credentials",
  hint: "Leave large generated files out with exclude.",
  size: ({ text }: Code) => text.length,
  run: ({ name, text }) => credentialsIn(name, text),
});
