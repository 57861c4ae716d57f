import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const sec = (t) => t.ok("analyze_code", { action: "sec" });
const brief = ({ findings }) => findings.map(({ path, line, kind }) => `${path}:${line} ${kind}`);

// Made up, and joined at run time so that no scanner takes this file for a leak.
const BODY = "Zq7Lm2Vx9Rt4Kb8Nw3Hc6Jd1Fg5Ps0Ya7Ue2";
const SECRETS = {
  "aws.txt": `AKIA${BODY.toUpperCase().slice(0, 16)}`,
  "db.ini": `url = postgres://app:${BODY}@db.internal/app`,
  "github.py": `token = "ghp_${BODY}"`,
  "key.txt": `-----BEGIN RSA PRIVATE KEY-----\n${BODY}\n`,
  "plain.go": `package a; var dbPassword string = "${BODY}"`,
  "plain.json": `{"apiKey": "${BODY}"}`,
  "plain.yml": `client_secret: ${BODY}\r\n`,
  "slack.md": `xoxb-1${BODY}`,
};

scenario("credentials are found and never shown", {
  files: {
    ...SECRETS,
    "z.js": `open("glpat-${BODY}").query("select a from b where c = " + d);`,
    ".env": `TOKEN=${BODY}`,
  },
}, async (t) => {
  const { data, text } = await sec(t);
  assert.deepEqual(brief(data), [
    ...Object.keys(SECRETS).map((name) => `${name}:1 credential`),
    "z.js:1 dangerous_call",
    "z.js:1 credential",
  ]);
  assert.doesNotMatch(text + JSON.stringify(data), new RegExp(BODY.slice(0, 4), "i"));
  assert.equal(data.status, "partial");
  assert.match(data.note, /Protected, not read: \.env/);
});

scenario("placeholders and names are not credentials", {
  files: {
    "a.py": 'password = os.environ["PW"]\ntoken = "IDENTIFIER"\nsecret = "your-key-123"\nPASSWORD = "db_password"\n',
    "a.json": `{"NextToken": "${BODY}"}`,
    "a.yml": "password: ${DB_PASSWORD}\nurl: https://user:password@host/\n",
  },
}, async (t) => assert.equal((await sec(t)).data.status, "empty"));

/** Line 1 is harmless, and each later line has one dangerous call. */
const CALLS = {
  "a.c": 'void f() { system("ls"); /* gets(b) */\ngets(b);\nstrcpy(a, b);\nsystem(c); }',
  "a.cpp": "void f() { a.system(c);\nstd::system(c); }",
  "a.cs": 'class A { void F() { Process.Start("a");\nProcess.Start(c);\nnew SqlCommand($"select a from {b}"); } }',
  "a.go":
    'package a; func f() { exec.Command("sh", "-c", "ls")\nexec.Command("sh", "-c", c)\ndb.Query("select a from " + b) }',
  "a.java":
    'class A { void f() { s.execute("select a " + "from b");\nRuntime.getRuntime().exec(c);\nnew ObjectInputStream(i); } }',
  "a.js": '/a/.exec(s); "eval(a)"; eval("1");\neval(a);\nnew Function("a", b);\nexec(`ls ${a}`);',
  "a.php": "<?php system('ls');\neval($a);\nsystem(\"ls $a\");\n$db->query('select a from ' . $b);",
  "a.py":
    'model.eval(); yaml.load(a, SafeLoader)\neval(a)\nrun(c, shell=True)\npickle.loads(a)\nc.execute(f"select a from {b}")',
  "a.rb": "system('ls', a)\neval a\nsystem(\"ls #{a}\")\nMarshal.load(a)",
  "a.rs":
    'fn f() { Command::new("ls").arg("-l").arg(a);\nCommand::new("sh").arg("-c").arg(a);\nstd::mem::transmute::<u8, i8>(a); }',
  "a.ts": 'db.query("select a from b where c = ?", [c]);\nchild_process.exec(c);',
  "a.tsx": "<a>eval(a)</a>;\n<a>{eval(a)}</a>;",
};

scenario("dangerous calls are found in every language, and their safe forms are not", { files: CALLS }, async (t) => {
  assert.deepEqual(
    brief((await sec(t)).data),
    Object.entries(CALLS).flatMap(([name, code]) =>
      code.split("\n").slice(1).map((_, at) => `${name}:${at + 2} dangerous_call`)
    ),
  );
});
