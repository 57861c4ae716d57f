// The uses in which the interpreter alone differs from GNU's commands. Each expected output is GNU's.
import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const files = { "m.csv": "1,usa,10\n2,Émile,3\nend\n", "t.txt": "foo food\nbar\nbar\n" };
const MENDED = [
  [`awk -F, -v OFS=, 'NF>1{$2="X"}1' m.csv`, "1,X,10\n2,X,3\nend\n"],
  [String.raw`awk -v FS=, -v 'OFS=\t' -vORS=';' -v n=1 'NR==n{print $1,$2}' m.csv`, "1\tusa;"],
  [`awk '{seen[$1]++} END{print "RS=", seen["bar"]}' t.txt`, "RS= 2\n"],
  ["cut -d, -f3,1 m.csv", "1,10\n2,3\nend\n"],
  ["cut -d, -f2 m.csv", "usa\nÉmile\nend\n"],
  ["cat m.csv | cut -s -d , -f 2- | cut -d, -f-1", "usa\nÉmile\n"],
  [String.raw`grep -o 'fo\+d\?' t.txt`, "foo\nfood\n"],
  [String.raw`grep -m 1 -o -e '\<foo\>' t.txt`, "foo\n"],
  [String.raw`echo 'a+b' | grep -E 'a\+b'`, "a+b\n"],
  [String.raw`sed -n 's/\<foo\>/\\U/gp' t.txt`, "\\U food\n"],
  [String.raw`sed -n '/\<food\>/p' t.txt`, "foo food\n"],
  [String.raw`sed '2i\new' t.txt`, "foo food\nnew\nbar\nbar\n"],
  [String.raw`echo 'a\nb/c' | sed 's/\\n/-/; s|/|\\|'`, "a-b\\c\n"],
  ["uniq -c t.txt", "      1 foo food\n      2 bar\n"],
  ["stat -c '%s %n' t.txt", "17 t.txt\n"],
  ["mv t.txt new/ || echo failed", "failed\n"],
];
const REFUSED = [
  "awk -v RS= '{print NR}' t.txt",
  "awk 'NR==FNR{a[$1];next} $1 in a' t.txt t.txt",
  "stat -c %Y t.txt",
  String.raw`sed 's/foo/\U&/' t.txt`,
  "sed 's/o/0/2g' t.txt",
  "sed '1,2c x' t.txt",
  "sed -i.bak s/a/b/ t.txt",
];

scenario(
  "the shell's text commands give GNU's output, or stop the script",
  { files, flags: ["--shell"] },
  async (t) => {
    for (const [command, stdout] of MENDED) {
      assert.equal(
        (await t.ok("bash", { command })).data.stdout,
        stdout,
        command,
      );
    }
    for (const command of REFUSED) await t.refused("bash", { command: `${command} | cat > out.txt` }, "VALIDATION");
    t.unchanged();
  },
);
