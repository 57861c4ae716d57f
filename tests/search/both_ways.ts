import { scenario } from "../support/scenario.ts";

/** Like `scenario`, but registers the test twice: with ripgrep and without. Servers that the body starts follow suit. */
export function searchScenario(name, { start = true, files, ignore, posix, ...startOptions }, body) {
  for (const [way, flag] of [["with ripgrep", "--ripgrep=auto"], ["without ripgrep", "--ripgrep=off"]]) {
    scenario(`${name} (${way})`, { files, ignore, posix, start: false }, async (scene) => {
      const startAsGiven = scene.start.bind(scene);
      scene.start = ({ flags = [], ...options } = {}) => startAsGiven({ ...options, flags: [flag, ...flags] });
      if (start) await scene.start(startOptions);
      await body(scene);
    });
  }
}
