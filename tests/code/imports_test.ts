import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const main = (file, folder) =>
  `import a from "${file}";\r\nexport * from '${file}.js';\r\nconst b = await import("${file}.ts?raw");\r\n` +
  `const c = require("${folder}");\r\n// import "./elsewhere"\r\n`;
const readme = (file) => `[a](${file}#top) [web](https://example.com/x)\n\n[ref]: <${file}>\n`;

scenario("a move lists or mends what refers to the old path", {
  files: {
    "src/main.ts": main("./cart", "./util"),
    "src/cart.ts": 'import "./util/";\nimport "./absent";\nconst name = "./util";\n',
    "src/util/index.ts": 'import "../cart";\nimport "./math";\n',
    "src/util/math.ts": 'import ".";\n',
    "src/alias.ts": 'import "@/cart";\n',
    "src/unrelated.ts": 'import "./shop/cart";\nconst cart = 1;\n',
    "README.md": readme("src/cart.ts"),
  },
}, async (t) => {
  const move = async (source_path, dest_path, more) =>
    (await t.ok("move_file", { source_path, dest_path, update_imports: true, ...more })).data;
  const undo = async () => {
    await t.ok("backup", { action: "undo_last" });
    t.unchanged();
  };
  const listed = await move("src/cart.ts", "lib/basket.ts", { update_imports: false, dry_run: true });
  assert.deepEqual(listed.referenced_by, ["README.md", "src/alias.ts", "src/main.ts", "src/util/index.ts"]);

  assert.deepEqual((await move("src/cart.ts", "my lib/basket.ts")).referenced_by, ["src/alias.ts"]);
  t.holds("src/main.ts", main("../my lib/basket", "./util"));
  t.holds("my lib/basket.ts", 'import "../src/util/";\nimport "../src/absent";\nconst name = "./util";\n');
  t.holds("README.md", readme("my%20lib/basket.ts"));
  await undo();

  await move("src/util", "src/deep/tools");
  t.holds("src/main.ts", main("./cart", "./deep/tools"));
  t.holds("src/deep/tools/index.ts", 'import "../../cart";\nimport "./math";\n');
  await undo();

  await move("src/util/index.ts", "src/util/all.ts");
  t.holds("src/main.ts", main("./cart", "./util/all"));
  t.holds("src/util/math.ts", 'import "./all";\n');
  await undo();
});
