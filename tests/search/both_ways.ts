import { FILES_WITHOUT_RIPGREP } from "../../src/search/content/candidates.ts";
import { scenario } from "../support/scenario.ts";

const WAYS = {
  "with ripgrep": ["--ripgrep=auto", "--index=off"],
  "with the index": ["--ripgrep=off", "--index=always"],
  "with neither": ["--ripgrep=off", "--index=off"],
};

/** Like `scenario`, but registers the test for each source of candidates. Servers that the body starts follow suit. */
export function searchScenario(name, { start = true, files, ignore, posix, ...startOptions }, body) {
  // In a small tree ripgrep is not started, so the first way is the plain scan. Outside Linux the second is.
  const isPlainCovered = Deno.build.os !== "linux" || (files && Object.keys(files).length < FILES_WITHOUT_RIPGREP);
  for (const [way, wayFlags] of Object.entries(WAYS).slice(0, isPlainCovered ? 2 : 3)) {
    scenario(`${name} (${way})`, { files, ignore, posix, start: false }, async (scene) => {
      const startAsGiven = scene.start.bind(scene);
      scene.start = ({ flags = [], ...options } = {}) => startAsGiven({ ...options, flags: [...wayFlags, ...flags] });
      if (start) await scene.start(startOptions);
      await body(scene);
    });
  }
}
