// Unpacks a .mcpb as Claude Desktop does, and starts it by its manifest's command.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { desktopExtension } from "../../scripts/release/desktop_extension.ts";
import { scenario } from "../support/scenario.ts";
import { PROJECT, serverBinary, serverCommand } from "../support/server.ts";

/** The extension that was built beside the binary under test, or else one whose program is a script that starts it. */
function extensionUnderTest(t) {
  const built = serverBinary()?.replace(/(\.exe)?$/, ".mcpb");
  if (built && fs.existsSync(built)) return fs.readFileSync(built);
  const binary = path.join(t.base, "script");
  const words = serverCommand().map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  fs.writeFileSync(binary, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`);
  return desktopExtension({ target: Deno.build.target, binary, licences: `${PROJECT}LICENSE` });
}

scenario("an extension starts though its files are unpacked as 0600, whatever its paths hold", {
  files: { "it's $(a) *folder/a.txt": "one\n", "b/b.txt": "two\n" },
  start: false,
  posix: "mode bits",
}, async (t) => {
  const home = path.join(t.base, 'Claude "Extensions" $HOME');
  for (const [name, bytes] of Object.entries(unzipSync(extensionUnderTest(t)))) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    fs.writeFileSync(path.join(home, name), bytes, { mode: 0o600 });
  }
  const { command, args } = JSON.parse(fs.readFileSync(path.join(home, "manifest.json"), "utf8")).server.mcp_config;
  const folders = [t.at("it's $(a) *folder"), t.at("b")];
  const words = [command, ...args].flatMap((word) =>
    word === "${user_config.folders}" ? folders : word.replace("${__dirname}", () => home)
  );
  await t.start({ command: words, roots: [] });
  assert.equal((await t.ok("read_file", { path: "a.txt" })).data.content, "one\n");
  assert.equal((await t.ok("read_file", { path: t.at("b/b.txt") })).data.content, "two\n");
});
