// Aims a tool's own examples at a given file, through each of its path parameters in turn.
import { namedPaths } from "../../src/host/audit/named_paths.ts";
import { EXAMPLE_PROJECT } from "../support/example_project.ts";

/** As the audit log knows them: `path`, `paths`, `cwd` and any name that ends in `_path`. */
export function pathParameters(tool) {
  return Object.keys(tool.input.shape).filter((name) => namedPaths({ [name]: "x" }).length > 0);
}

/** The text of the example project's file, or of all files in its folder. Empty if there is nothing at `path`. */
function textAt(path) {
  const files = Object.entries(EXAMPLE_PROJECT).filter(([file]) => path === "." || `${file}/`.startsWith(`${path}/`));
  return files.map(([, text]) => text).join("");
}

/**
 * Each call has `args`, and the `text` of the file that its example was written for. The target must hold that text,
 * or an edit would fail for want of a match and prove nothing.
 */
export function exampleCalls(tool, { path, folder }) {
  const parameters = pathParameters(tool);
  const examples = tool.examples.map(({ args }) => args);
  return parameters.flatMap((name) => {
    const naming = examples.filter((args) => name in args);
    return (naming.length > 0 ? naming : examples.slice(0, 1)).flatMap((example) =>
      [[path, "taken.txt"], [folder, "taken"]].map(([target, unused]) => {
        const args = { ...example };
        for (const other of parameters.filter((other) => other === name || other in args)) {
          // A tar is not compressed, so a leak into one shows.
          const fresh = String(args[other]).endsWith(".zip") ? "taken.tar" : unused;
          const value = other === name ? target : textAt([args[other]].flat()[0]) ? "free.txt" : fresh;
          args[other] = other.endsWith("s") ? [value] : value;
        }
        return { args, text: textAt([example[name]].flat()[0]) };
      })
    );
  });
}
