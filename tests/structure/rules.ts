// The rules of the architecture, checked on real syntax trees. Type-only imports count.
import { posix } from "node:path";

const LAYERS = [
  "cli",
  "web",
  "mcp",
  "host",
  "fence",
  "broker",
  "core",
  "tools",
  "toolkit",
  "history",
  "operations",
  "search",
  "code",
  "files",
  "journal",
  "policy",
  "disk",
  "text",
  "threads",
  "base",
];
const CORE = LAYERS.slice(LAYERS.indexOf("core"));
const BROKER_IMPORTS = ["broker", "policy", "text", "threads", "base"];

/** The two ends of the review page's loopback port. */
const REVIEW_PORT = ["src/web/server.ts", "src/web/page/client.ts"];
const OUTSIDE_WORLD =
  /^((node:)?(child_process|cluster|net|tls|dgram|dns|https?|http2)(\/|$)|Deno\.(Command|spawn|run|connect|listen|serve|startTls|resolveDns|createHttpClient|Quic)|(fetch|WebSocket|WebTransport|EventSource)$)/;
/** Anything else in `Deno` counts as the file system, so that a new call is refused until someone has looked at it. */
const HARMLESS_DENO =
  /^Deno\.(errors|build|version|env|permissions|pid|uid|gid|inspect|memoryUsage|stderr|unrefTimer)$/;
const isFileSystem = (use) =>
  /^((node:)?fs(\/|$)|node:sqlite$)/.test(use) || /^Deno\b/.test(use) && !HARMLESS_DENO.test(use);
const IMPURE = /^(Deno\b|process$|node:(fs|sqlite|os|process|worker_threads)\b)/;
const GLOBALS = ["Deno", "process", "fetch", "WebSocket", "WebTransport", "EventSource"];

const layerOf = (file) => file.split("/")[1];
const rank = (file) => LAYERS.indexOf(layerOf(file));
/** The tool whose file or folder it is. */
const toolOf = (file) => /^src\/tools\/(?!(?:catalog|mod)\.ts$)(\w+)/.exec(file)?.[1];

/** The project's files that a module imports, with the names taken, and the packages and globals that it uses. */
function readModule(file, source) {
  const module = { file, imports: [], uses: [] };
  const add = (specifier, names = ["*"], kind = "value") => {
    if (typeof specifier !== "string") return;
    // A tool's files take the types of its arguments and result from its definition.
    if (toolOf(file) && specifier === "./mod.ts" && kind === "type") return;
    if (specifier.startsWith(".")) module.imports.push({ target: posix.join(posix.dirname(file), specifier), names });
    else module.uses.push(specifier.replace(/^npm:/, ""));
  };
  const visitor = {
    ImportDeclaration: (node) =>
      add(node.source.value, node.specifiers.map(({ imported }) => imported?.name ?? "*"), node.importKind),
    ExportNamedDeclaration: (node) => add(node.source?.value, node.specifiers.map(({ local }) => local.name)),
    ExportAllDeclaration: (node) => add(node.source.value),
    ImportExpression: (node) => add(node.source.value),
    TSImportType: (node) => add(node.argument.literal?.value ?? node.argument.value),
    Identifier({ name, parent, range }) {
      if (!GLOBALS.includes(name) || parent.type.startsWith("TS") && parent.type !== "TSAsExpression") return;
      const is = (node) => node?.range[0] === range[0];
      if (is(parent.key) || is(parent.property) && !["globalThis", "self"].includes(parent.object.name)) return;
      module.uses.push(name === "Deno" && is(parent.object) ? `Deno.${parent.property.name}` : name);
    },
  };
  Deno.lint.runPlugin({ name: "structure", rules: { read: { create: () => visitor } } }, file, source);
  return module;
}

const targets = ({ imports }, test) => imports.filter(test).map(({ target }) => target);
const unless = (allowed, found) => allowed ? [] : found;

function cycleThrough({ file }, modules) {
  const seen = new Set();
  const follow = (trail) =>
    (modules.get(trail.at(-1))?.imports ?? []).flatMap(({ target }) => {
      if (target === file) return [[...trail, target].join(" > ")];
      return seen.has(target) ? [] : seen.add(target) && follow([...trail, target]);
    });
  return follow([file]);
}

/** Each rule gives what one module does against it. */
export const RULES = {
  "every file is in a folder that has a place in the order": ({ file }) => unless(rank(file) >= 0, [layerOf(file)]),
  "imports point down": (m) => targets(m, ({ target }) => !target.endsWith(".json") && rank(target) < rank(m.file)),
  "no tool imports another": (m) =>
    unless(
      !toolOf(m.file),
      targets(m, ({ target }) => layerOf(target) === "tools" && toolOf(target) !== toolOf(m.file)),
    ),
  "the broker imports nothing of the core": (m) =>
    unless(layerOf(m.file) !== "broker", targets(m, ({ target }) => !BROKER_IMPORTS.includes(layerOf(target)))),
  "imports form no cycle": cycleThrough,
  "only mcp/ imports the SDK": ({ file, uses }) =>
    unless(layerOf(file) === "mcp", uses.filter((use) => use.startsWith("@modelcontextprotocol/"))),
  "only broker/ runs programs or uses the network": ({ file, uses }) =>
    unless(layerOf(file) === "broker" || REVIEW_PORT.includes(file), uses.filter((use) => OUTSIDE_WORLD.test(use))),
  "in the core only disk/ touches the file system": ({ file, uses }) =>
    unless(layerOf(file) === "disk" || !CORE.includes(layerOf(file)), uses.filter(isFileSystem)),
  "only policy/ grants access": (m) =>
    unless(
      layerOf(m.file) === "policy",
      targets(m, ({ target, names }) =>
        target === "src/disk/allowed_path.ts" && (names.includes("grant") || names.includes("*"))),
    ),
  "only policy/ probes unchecked paths": (m) =>
    unless(layerOf(m.file) === "policy", targets(m, ({ target }) => target === "src/disk/probe.ts")),
  "only journal/ changes files": (m) =>
    unless(
      layerOf(m.file) === "journal" || m.file.startsWith("src/disk/changing/"),
      targets(m, ({ target }) => target.startsWith("src/disk/changing/")),
    ),
  "text/ is pure": ({ file, uses }) => unless(layerOf(file) !== "text", uses.filter((use) => IMPURE.test(use))),
};

/** `sources` maps a path such as src/core/x.ts to its text. Gives a function from a rule's name to its breaches. */
export function inspect(sources) {
  const modules = new Map(Object.entries(sources).map(([file, source]) => [file, readModule(file, source)]));
  return (rule) => [...modules.values()].flatMap((m) => RULES[rule](m, modules).map((what) => `${m.file}: ${what}`));
}
