import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { BUILDS } from "../../src/broker/ripgrep/builds.ts";
import { type Jail, planJail } from "./jail.ts";

export const USAGE = `Usage: deno task compile [--target T | --all] [--out DIR] [--jail DIR... [--backup-dir DIR]]

  --target T        By default this machine's. One of:
${[...BUILDS.keys()].map((target) => `                      ${target}`).join("\n")}
  --all             Every target
  --out DIR         Where the files go (default: release)
  --jail DIR...     Bake in access to these folders and the store only, and no network
  --backup-dir DIR  The jail's store (default: yours)`;

export interface Options {
  targets: string[];
  out: string;
  jail?: Jail;
}

/** Parses the command line, and throws if it is invalid. Relative paths start from where the task was typed. */
export function readOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      target: { type: "string", multiple: true },
      all: { type: "boolean" },
      out: { type: "string" },
      jail: { type: "string", multiple: true },
      "backup-dir": { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    Deno.exit(0);
  }
  if (values.all && values.target) throw new Error("Give --target or --all, not both.");
  const targets = [...new Set(values.all ? BUILDS.keys() : values.target ?? [Deno.build.target])];
  const unknown = targets.find((target) => !BUILDS.has(target));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not a target.`);
  if (targets.length > 1 && Deno.env.get("DENORT_BIN")) {
    throw new Error("DENORT_BIN is the runtime of one target. Name that one with --target, or use Deno's cache.");
  }
  const store = values["backup-dir"];
  if (!values.jail && positionals.length > 0) throw new Error(`Put --jail before ${positionals[0]}, or leave it out.`);
  if (!values.jail && store !== undefined) throw new Error("--backup-dir needs --jail.");
  const base = Deno.env.get("INIT_CWD") ?? Deno.cwd();
  return {
    targets,
    out: values.out ? resolve(base, values.out) : resolve("release"),
    jail: values.jail && planJail({ folders: [...values.jail, ...positionals], store }, targets, base),
  };
}
