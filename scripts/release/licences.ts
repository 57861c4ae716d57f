import { existsSync } from "node:fs";
import { join } from "node:path";
import { MODULES } from "../../src/broker/assets/grammars/modules.ts";
import { type Build, PACKAGE_VERSION } from "../../src/broker/ripgrep/builds.ts";
import { fetchPackage, type NpmPackage, projectPackages } from "../fetch_package.ts";

export const LICENCES_FILE = "THIRD_PARTY_LICENSES.txt";

/** These are published with dependencies already bundled in, where our bundler cannot see them. */
const PREBUNDLED = ["just-bash"];
const LICENCE_NAME = /^(licen[cs]e|copying|notice)/i;
const PREFACE = `fencefs includes the following software, or parts of it.

Deno and ripgrep are themselves built from further libraries, such as V8, SQLite, PCRE2 and many Rust crates. Those have
their own licences and notices, which are not in this file. The Cargo.lock at each program's release names them:
https://github.com/denoland/deno and https://github.com/BurntSushi/ripgrep`;

/** Writes the licences of everything in the bundle beside it. */
export async function writeLicences(bundle: string, ripgrep: Build): Promise<void> {
  const mit = Deno.readTextFileSync(new URL("../../LICENSE", import.meta.url)).replace(/^.*?(?=Permission)/s, "");
  const ripgrepFolder = await fetchPackage(`${ripgrep.npmPackage}@${PACKAGE_VERSION}`);
  const sections = [
    PREFACE,
    section(`Deno ${Deno.version.deno} (in compiled binaries only)`, `Copyright the Deno authors\n\n${mit}`),
    section("ripgrep (MIT or Unlicense)", `Copyright (c) 2015 Andrew Gallant\n\n${mit}`),
    section(`@vscode/ripgrep ${PACKAGE_VERSION}`, licenceOf(ripgrepFolder)),
    section("The libraries in PDFium", Deno.readTextFileSync(new URL("pdfium_notices.txt", import.meta.url))),
    ...(await shippedPackages(bundle)).map(({ name, version, localPath }) =>
      section(`${name} ${version}`, licenceOf(localPath))
    ),
  ];
  Deno.writeTextFileSync(join(bundle, LICENCES_FILE), `${sections.join("\n\n")}\n`);
}

async function shippedPackages(bundle: string): Promise<NpmPackage[]> {
  const packages = await projectPackages();
  // The bundler puts each module's path in a comment above its code.
  const sources = [...Deno.readDirSync(bundle)].filter(({ name }) => name.endsWith(".js"))
    .flatMap(({ name }) => Deno.readTextFileSync(join(bundle, name)).match(/^\/\/ .*/gm) ?? [])
    .concat(Object.values(MODULES).map(({ source }) => `/${source}`)).join("\n");
  const all = Object.values(packages);
  const inlined = new Set(all.filter(({ name }) => PREBUNDLED.includes(name)));
  for (const { dependencies } of inlined) dependencies.forEach((id) => inlined.add(packages[id]));
  return all
    .filter((found) =>
      sources.includes(`/${found.name}/${found.version}/`) || (inlined.has(found) && existsSync(found.localPath))
    )
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
}

function licenceOf(folder: string): string {
  const files = [...Deno.readDirSync(folder)].filter(({ name, isFile }) => isFile && LICENCE_NAME.test(name));
  const texts = files.map(({ name }) => name).sort().map((name) => Deno.readTextFileSync(join(folder, name)));
  if (texts.length > 0) return texts.join("\n");
  const { license, author } = JSON.parse(Deno.readTextFileSync(join(folder, "package.json")));
  if (!license) throw new Error(`${folder} names no licence, so it cannot be shipped.`);
  const by = author ? `, by ${author.name ?? author}` : "";
  return `The package has no licence file. Its package.json says ${license}${by}.`;
}

function section(title: string, text: string): string {
  return `${"=".repeat(80)}\n${title}\n${"=".repeat(80)}\n\n${text.trim()}`;
}
