// Our reference profile and the real server, each in its own copy of the same files.
import { scenario, Scene } from "../../support/scenario.ts";
import { PROJECT, Server } from "../../support/server.ts";

const REAL = [
  Deno.execPath(),
  "run",
  "-A",
  "--config",
  `${PROJECT}deno.json`,
  `${PROJECT}tests/tools/reference/real_server.ts`,
];

/** The raw result, with the scene's own folder and the times of day taken out. */
async function callIn(scene, name, args) {
  const result = await scene.server.client.callTool({ name, arguments: args });
  const folder = scene.base.split(/[\\/]/).at(-1);
  return JSON.parse(
    JSON.stringify(result).replaceAll(folder, "BASE").replace(/\w{3} \w{3} \d\d \d{4} [\d:]{8}/g, "TIME"),
  );
}

/** `body` gets both scenes, and `both`, which sends one call to each server. */
export function twins(name, files, body) {
  const options = { files, flags: ["--profile=reference"], posix: "the real server's package" };
  scenario(name, options, async (ours) => {
    await using theirs = new Scene(files);
    theirs.server = await Server.start([theirs.root], { command: REAL });
    try {
      await body({ ours, theirs, both: (...call) => Promise.all([ours, theirs].map((one) => callIn(one, ...call))) });
    } finally {
      await theirs.server.close();
    }
  });
}
