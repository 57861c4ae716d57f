// The review page in Chromium, with a real server making the changes.
import assert from "node:assert/strict";
import { docx, paragraph } from "../../scripts/sample_documents.ts";
import { crash, LAST_MOMENT } from "../journal/crash/support/child.ts";
import { numberedLines } from "../support/tree.ts";
import { follow, inBrowser, inspect, press, see } from "./support.ts";

const CART = `// Adds up a cart.
export function total(items: Item[]): number {
  const sum = items.reduce((sum, item) => sum + item.price, 0);
  return sum > 50 ? sum : sum + 4.95;
}

export const label = (count: number): string => count + " things";
`;
const SHOP = { "src/cart.ts": CART, "README.md": "# Shop\n\nIt sells things.\n", "old.txt": "old\n" };
const edit = (t, path, old_text, new_text) => t.ok("edit_file", { path, old_text, new_text });
const rename = (t) => t.ok("project_replace", { path: ".", find: "things", replace: "products" });

async function confirm(page, verb) {
  await press(page.getByRole("dialog"), verb);
  await page.getByRole("heading", { name: "Done" }).waitFor();
}

async function undo(page) {
  await press(page.getByRole("dialog"), "Undo");
  await see(page, "This will:");
  await confirm(page, "Undo");
  await press(page.getByRole("dialog"), "Close");
}

inBrowser(
  "the page follows an agent live, shows each kind of diff, and says when its server stops",
  { files: SHOP },
  async (t, page, review) => {
    await see(page, "No changes yet");
    await inspect(page, "empty");
    await t.ok("backup", { action: "checkpoint", name: "before shipping" });
    await edit(t, "src/cart.ts", "sum > 50 ? sum : sum + 4.95", "sum >= FREE_SHIPPING ? sum : sum + 4.95");
    await see(page, "Edited src/cart.ts");
    await t.ok("move_file", { source_path: "old.txt", dest_path: "notes/old.txt" });
    await rename(t);
    await see(page, "Replaced text in 2 files");
    await inspect(page, "timeline");

    await follow(page, "Replaced text in 2 files");
    await page.locator(".added mark").first().waitFor();
    assert.deepEqual(await page.locator(".added mark").allTextContents(), ["products", "products"]);
    assert.ok((await page.locator(".hljs-keyword").allTextContents()).includes("export"));
    await inspect(page, "change");

    await follow(page, "Side by side");
    await page.locator("main").getByRole("link", { name: "src/cart.ts" }).click();
    await page.reload();
    await see(page, "Show every file");
    await page.locator(".split .row:has(.removed):has(.added)").waitFor();
    assert.equal(await page.locator(".file").count(), 1);

    t.write({ "README.md": "# Our shop\n\nIt sells products.\n" });
    await follow(page, "Checkpoint “before shipping”");
    await see(page, "edited by someone else");
    await see(page, "Its content is the same");
    await inspect(page, "since");

    const entries = (count) =>
      page.waitForFunction((count) => document.querySelectorAll(".entry:not(.checkpoint)").length === count, count);
    await page.getByLabel("Filter by path").fill("cart");
    await entries(2);
    await page.getByLabel("Filter by tool").selectOption("edit_file");
    await entries(1);
    await page.getByLabel("Filter by client").selectOption("fencefs-tests");
    await page.reload();
    await entries(1);

    await review.stop();
    await see(page, "The review server has stopped");
    await inspect(page, "stopped");
  },
);

inBrowser("each way back shows first what it will do, and can be undone", { files: SHOP }, async (t, page) => {
  await t.ok("backup", { action: "checkpoint", name: "start" });
  await rename(t);
  await t.ok("delete_file", { path: "old.txt" });
  const changed = t.snapshot();
  const ways = [
    ["Replaced text in", "Revert this change", "Revert", ["README.md", "src/cart.ts"]],
    ["Replaced text in", "Revert file README.md", "Revert", ["README.md"]],
    ["Checkpoint “start”", "Roll back to this checkpoint", "Roll back", ["README.md", "old.txt", "src/cart.ts"]],
    ["Trash", "Restore old.txt", "Restore", ["old.txt"]],
  ];
  for (const [link, button, verb, paths] of ways) {
    await follow(page, link);
    await press(page, button);
    await see(page, "This will:");
    assert.deepEqual((await page.locator(".effects code").allTextContents()).sort(), paths);
    assert.deepEqual(t.snapshot(), changed);
    if (verb === "Roll back") await inspect(page, "preview");
    await confirm(page, verb);
    assert.deepEqual(t.snapshot(), { ...changed, ...Object.fromEntries(paths.map((path) => [path, t.initial[path]])) });
    await undo(page);
    assert.deepEqual(t.snapshot(), changed);
  }
  await page.getByRole("button", { name: "Restore old.txt" }).waitFor();
  await inspect(page, "trash");
});

inBrowser("a conflict is told in words, and the keyboard alone can go past it", { files: SHOP }, async (t, page) => {
  await edit(t, "README.md", "things", "hats");
  t.write({ "README.md": "# Shop\n\nIt sells caps.\n" });
  const tabTo = async (text) => {
    await see(page, text);
    for (let presses = 0; presses < 30; presses++) {
      if (
        await page.evaluate(
          (text) => document.activeElement.matches("a, button") && document.activeElement.textContent.startsWith(text),
          text,
        )
      ) {
        return await page.keyboard.press("Enter");
      }
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${text}`);
  };
  await tabTo("Edited README.md");
  await tabTo("Revert this change");
  await see(page, "has been edited since, by a person or another program");
  assert.doesNotMatch(await page.getByRole("dialog").textContent(), /CONFLICT|\bb\d/);
  await inspect(page, "conflict");
  assert.match(t.read("README.md"), /caps/);
  await tabTo("Overwrite those edits");
  await see(page, "This overwrites the later edits");
  await tabTo("Revert");
  await page.getByRole("heading", { name: "Done" }).waitFor();
  t.unchanged();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

inBrowser("markup in names and contents stays text, and pictures show before and after", {}, async (t, page) => {
  const markup = `<img src=x onerror="document.title='ran'">`;
  await t.ok("backup", { action: "checkpoint", name: markup });
  await t.ok("write_file", { path: `${markup}.html`, content: `${markup}<script>document.title='ran'</script>\n` });
  await t.ok("write_file", {
    path: "a.svg",
    content: `<svg xmlns="http://www.w3.org/2000/svg" onload="document.title='ran'"/>\n`,
  });
  await follow(page, "Checkpoint");
  await see(page, "onload");
  assert.equal(await page.locator("h3").first().textContent(), `${markup}.html`);
  assert.equal(
    await page.locator(".added code").first().textContent(),
    `${markup}<script>document.title='ran'</script>`,
  );
  assert.deepEqual([await page.locator("body img, body script, body svg").count(), await page.title()], [
    0,
    "fencefs review",
  ]);

  const shot = async (width) =>
    (await page.screenshot({ clip: { x: 0, y: 0, width, height: 200 } })).toString("base64");
  for (const width of [300, 330]) await t.ok("write_file", { path: "shot.png", content_base64: await shot(width) });
  await page.waitForFunction(() =>
    [...document.querySelectorAll(".entry")].filter((entry) => /shot/.test(entry.textContent)).length === 2
  );
  await follow(page, "Wrote shot.png");
  await page.waitForFunction(() => [...document.images].map((image) => image.naturalWidth).join() === "300,330");
  await inspect(page, "pictures");
});

inBrowser("a Word file's change shows as text, and a revert gives back its bytes", {
  files: { "letter.docx": docx(paragraph("The rent is due in May.")) },
}, async (t, page) => {
  await edit(t, "letter.docx", "May", "June");
  await follow(page, "Edited letter.docx");
  await page.locator(".added mark").first().waitFor();
  assert.deepEqual(await page.locator(".removed code, .added code").allTextContents(), [
    "The rent is due in May.",
    "The rent is due in June.",
  ]);
  await press(page, "Revert this change");
  await see(page, "This will:");
  await confirm(page, "Revert");
  t.unchanged();
});

inBrowser(
  "a long diff is drawn as it is scrolled to, and an unfinished change is mentioned",
  { posix: "SIGKILL" },
  async (t, page) => {
    await t.ok("write_file", { path: "long.py", content: numberedLines(5000, (n) => `value_${n} = ${n}`) });
    await follow(page, "Wrote long.py");
    await see(page, "value_1 = 1");
    assert.ok(await page.locator(".row").count() < 500);
    await page.locator("main").evaluate((main) => main.scrollTo(0, main.scrollHeight));
    await see(page, "value_5000 = 5000");
    await crash({
      place: { roots: [t.root], store: t.store },
      call: ["write_file", { path: "b", content: "b" }],
      at: LAST_MOMENT,
    });
    await see(page, "is unfinished");
    await t.ok("write_file", { path: "c", content: "c" });
    await see(page, "An interrupted change was rolled back");
  },
);

inBrowser("with an audit log the page lists reads and refusals, and adds only its own changes to it", {
  files: { "a.txt": "a", ".env": "KEY=1" },
  start: false,
  reviewFlags: (t) => [`--log-dir=${t.base}/log`],
}, async (t, page) => {
  await t.start({ flags: [`--log-dir=${t.base}/log`] });
  await t.ok("read_file", { path: "a.txt" });
  await t.refused("read_file", { path: ".env" }, "SECRET_DENIED");
  await follow(page, "Reads and refusals");
  await see(page, "A secret");
  assert.deepEqual(await page.locator("td code").allTextContents(), [".env", "a.txt"]);
  await inspect(page, "activity");
  await page.getByLabel("Only refusals").check();
  await page.waitForFunction(() => document.querySelectorAll("td code").length === 1);
});
