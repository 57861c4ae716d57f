// What an agent may erase for good.
import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const files = {
  "repo/deep/.git/HEAD": "ref\n",
  "worktree/.git": "gitdir: elsewhere\n",
  "app/config/.env": "KEY=1\n",
  "plain/.env.example": "KEY=\n",
};
const erase = (t, args) => t.ok("delete_file", { permanent: true, ...args });
const trashed = async (t) =>
  ((await t.ok("backup", { action: "list_trash" })).data.trash ?? []).map(({ path }) => path);

scenario(
  "a permanent delete sends a folder with a .git or a secret to the trash, and says why",
  { files },
  async (t) => {
    for (
      const [path, held] of [["repo", "repo/deep/.git"], ["worktree", "worktree/.git"], ["app", "app/config/.env"]]
    ) {
      const { data, text } = await erase(t, { path });
      for (const said of [data.note, text]) {
        assert.ok(said.includes(held) && /trash[^]*force/.test(said) && !/cannot be undone/.test(said), said);
      }
      assert.ok(!t.exists(path));
      await t.ok("backup", { action: "undo_last" });
      t.unchanged();
    }
  },
);

scenario("of several paths only the protected ones are spared, and force spares none", { files }, async (t) => {
  assert.match((await erase(t, { paths: ["plain", "repo"] })).data.note, /repo[^]*cannot be undone/);
  await erase(t, { paths: ["app", "worktree"], force: true });
  assert.deepEqual(t.snapshot(), {});
  assert.deepEqual(await trashed(t), ["repo"]);
});

scenario("--keep-history lets nothing be erased, even with force", { files, flags: ["--keep-history"] }, async (t) => {
  assert.match((await erase(t, { paths: ["plain", "repo"], force: true })).data.note, /trash.*--keep-history/);
  for (const action of ["cleanup", "purge_trash"]) {
    const { message } = await t.refused("backup", { action, older_than_days: 0, dry_run: false }, "NOT_ALLOWED");
    assert.match(message, /--keep-history/);
  }
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});
