// A `fencefs review` process, and a real browser on its page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { scenario } from "../support/scenario.ts";
import { serverCommand } from "../support/server.ts";

export const CHROMIUM = (Deno.env.get("PATH") ?? "").split(path.delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)))
  .find((file) => fs.existsSync(file));

export async function startReview(scene, flags = ["--no-open"], env = {}, command = serverCommand()) {
  const [program, ...words] = command;
  const args = [...words, "review", `--backup-dir=${scene.store}`, ...flags, scene.root];
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"], env: { ...Deno.env.toObject(), ...env } });
  const ended = once(child, "exit");
  const { value: line } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  const stop = () => {
    if (child.exitCode === null && child.signalCode === null) Deno.kill(child.pid, "SIGTERM");
    return ended;
  };
  return { address: line.split(" ").at(-1), pid: child.pid, stop, [Symbol.asyncDispose]: stop };
}

export async function startBrowser() {
  const { chromium } = await import("playwright-core");
  return await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** A scenario whose body also gets a page on the review's address. An error in the page, or a request elsewhere, fails it. */
export function inBrowser(name, { reviewFlags = () => [], ...options }, body) {
  scenario(CHROMIUM ? name : `${name} (skipped: needs Chromium)`, { ...options, ignore: !CHROMIUM }, async (scene) => {
    await using review = await startReview(scene, ["--no-open", ...reviewFlags(scene)]);
    await using browser = await startBrowser();
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) =>
        request.url().startsWith(review.address) || /^data:/.test(request.url()) || faults.push(request.url()),
    );
    await page.goto(review.address);
    await body(scene, page, review);
    assert.deepEqual(faults, []);
  });
}

export const see = (page, text) => page.getByText(text).first().waitFor();
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name }).first().click();

/**
 * Checks the view with axe, light and wide, then dark and narrow. With FENCEFS_SCREENSHOTS set to a folder, it also
 * leaves a picture of each there.
 */
export async function inspect(page, name) {
  if (!await page.evaluate("'axe' in globalThis")) await page.evaluate((await import("axe-core")).default.source);
  const folder = Deno.env.get("FENCEFS_SCREENSHOTS");
  for (const [colorScheme, width] of [["dark", 400], ["light", 1280]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}.png` });
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      [],
      `${name}, ${colorScheme}`,
    );
    assert.ok(
      await page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
      `${name} is wider than the window`,
    );
  }
}
