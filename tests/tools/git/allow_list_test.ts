import assert from "node:assert/strict";
import { parseRemoteUrl, requireAllowedRemote } from "../../../src/broker/git/remote_url.ts";

Deno.test("a port on the allow list fits a URL that leaves its scheme's usual port out", () => {
  const check = (url, entry) => () => requireAllowedRemote(parseRemoteUrl(url), { gitRemoteAllow: [entry] });
  assert.doesNotThrow(check("https://git.test/team/app.git", "git.test:443/team"));
  assert.doesNotThrow(check("git@git.test:team/app.git", "git.test:22"));
  for (const url of ["http://git.test/team/app", "https://git.test:8443/team/app", "git@git.test:team/app"]) {
    assert.throws(check(url, "git.test:443"), { code: "NOT_ALLOWED" });
  }
});
