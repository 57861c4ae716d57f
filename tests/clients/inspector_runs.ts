// The MCP Inspector's command line lists the tools, and calls each with its first example.
import assert from "node:assert/strict";
import fs from "node:fs";
import { TOOLS } from "../../src/tools/catalog.ts";
import { EXAMPLE_PROJECT } from "../support/example_project.ts";
import { scenario } from "../support/scenario.ts";
import { Sandbox } from "./sandbox.ts";

/** They need a tracker, so here they get as far as the refusal that names their flag. */
const TRACKERS = ["github_issues", "gitlab_issues"];

scenario("the Inspector lists and calls every tool", { files: EXAMPLE_PROJECT, start: false }, async (t) => {
  const sandbox = new Sandbox(t);
  sandbox.write({ "work/mcp.json": sandbox.printedConfig("cursor", ["--shell"]) });
  const inspect = (...args) =>
    sandbox.run(["mcp-inspector", "--cli", "--config", "mcp.json", "--server", "fencefs", "--method", ...args]);

  const listing = await inspect("tools/list", "--strict");
  assert.equal(listing.code, 0, listing.stderr);
  assert.deepEqual(JSON.parse(listing.stdout).tools.map(({ name }) => name), TOOLS.map(({ name }) => name));

  for (const { name, examples: [{ args }] } of TOOLS) {
    for (const entry of fs.readdirSync(t.root)) fs.rmSync(t.at(entry), { recursive: true });
    t.write(EXAMPLE_PROJECT);
    const pairs = Object.entries(args).flatMap(([key, value]) => [
      "--tool-arg",
      `${key}=${typeof value === "string" ? value : JSON.stringify(value)}`,
    ]);
    const { code, stdout, stderr } = await inspect("tools/call", "--tool-name", name, ...pairs);
    if (TRACKERS.includes(name)) assert.match(stdout + stderr, /NOT_ALLOWED.*--issues/);
    else assert.ok(code === 0 && JSON.parse(stdout).structuredContent.status, `${name}: ${stdout}${stderr}`);
  }
});
