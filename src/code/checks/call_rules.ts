// The calls that sec reports, by language.

export interface CallRule {
  /** The callee as written, with `.` for `::` and `->`. */
  callee: RegExp;
  /** What could go wrong. */
  risk: string;
  /** "computed": the first argument is not a constant. "built": it is a string put together on the spot. */
  when?: "computed" | "built";
  /** The call's text must match. */
  needs?: RegExp;
  /** The call's text must not match. */
  unless?: RegExp;
}

const CODE = "runs text as code";
const SHELL = "runs a computed command in a shell";
const OBJECTS = "can run code when it loads untrusted data";
const TLS = "turns off certificate checks";

const sql = (callee: RegExp): CallRule => ({
  callee,
  when: "built",
  needs: /\b(select\b[^]{0,500}\bfrom|insert\s+into|update\b[^]{0,200}\bset|delete\s+from|drop\s+table)\b/i,
  risk: "runs SQL built from pieces; pass values as parameters",
});
const viaShell = (callee: RegExp): CallRule => ({
  callee,
  needs: /"(?:\/bin\/)?(?:(?:ba)?sh|cmd(?:\.exe)?)"[^]{0,40}"(?:-c|\/[cC])"(?!\s*(?:,|\)\s*\.arg\()\s*"[^"]*"\s*\))/,
  risk: SHELL,
});

const JAVASCRIPT: readonly CallRule[] = [
  { callee: /^((window|globalThis)\.)?(eval|Function)$|^vm\.runIn\w+Context$/, when: "computed", risk: CODE },
  {
    callee: /^(child_?process|cp|require\(.(node:)?child_process.\))\.exec$|(?<!this\.)\bexecSync$/i,
    when: "computed",
    risk: SHELL,
  },
  { callee: /^exec$/, when: "built", risk: SHELL },
  { callee: /(^|\.)(spawn|execFile)(Sync)?$/, needs: /\bshell:\s*true/, risk: SHELL },
  { callee: /^document\.write(ln)?$/, when: "computed", risk: "writes computed text as HTML" },
  { callee: /(Agent|request|connect|get)$/, needs: /rejectUnauthorized:\s*false/, risk: TLS },
  sql(/\.(query|execute|exec|prepare|raw)$/),
];
const C: readonly CallRule[] = [
  { callee: /^(std\.)?gets$/, risk: "cannot limit what it reads; use fgets" },
  { callee: /^(std\.)?(strcpy|strcat)$/, unless: /,\s*"[^"]*"\s*\)$/, risk: "does not check the buffer's size" },
  { callee: /^(std\.)?v?sprintf$/, needs: /%s/, risk: "does not check the buffer's size" },
  { callee: /^(std\.)?[fs]?scanf$/, needs: /%s/, risk: "reads a string of any length" },
  { callee: /^(std\.)?(system|popen)$/, when: "computed", risk: SHELL },
];

export const CALL_RULES: Readonly<Record<string, readonly CallRule[]>> = {
  javascript: JAVASCRIPT,
  typescript: JAVASCRIPT,
  tsx: JAVASCRIPT,
  c: C,
  cpp: C,
  python: [
    { callee: /^(eval|exec)$/, when: "computed", risk: CODE },
    { callee: /^os\.(system|popen)$|^subprocess\.get(status)?output$/, when: "computed", risk: SHELL },
    {
      callee: /(^|\.)(run|call|check_call|check_output|Popen)$/,
      when: "computed",
      needs: /\bshell\s*=\s*True/,
      risk: SHELL,
    },
    { callee: /^(c?[pP]ickle|marshal|dill)\.loads?$|^yaml\.unsafe_load$/, risk: OBJECTS },
    { callee: /^yaml\.load(_all)?$/, unless: /(Safe|Base)Loader/, risk: OBJECTS },
    { callee: /\.(get|post|put|patch|delete|request|Client)$/, needs: /\bverify\s*=\s*False/, risk: TLS },
    sql(/\.execute(many|script)?$/),
  ],
  go: [viaShell(/^exec\.Command(Context)?$/), sql(/\.(Query|QueryRow|Exec)$/)],
  rust: [
    viaShell(/Command\.new\([^()]*\)\.arg\([^()]*\)\.arg$|Command\.new\([^()]*\)\.args$/),
    { callee: /(^|\.)mem\.transmute$/, risk: "reinterprets memory without any check" },
    { callee: /\.danger_accept_invalid_certs$/, needs: /\(true\)$/, risk: TLS },
    sql(/(^|\.)(query|execute|sql_query)$/),
  ],
  java: [
    { callee: /(getRuntime\(\)|^runtime|^rt)\.exec$/, when: "computed", risk: "runs a computed command" },
    viaShell(/^ProcessBuilder$/),
    { callee: /^(java\.\w+\.)?(ObjectInputStream|XMLDecoder)$/, risk: OBJECTS },
    sql(/\.(execute(Query|Update)?|prepareStatement|create(Native)?Query)$/),
  ],
  ruby: [
    { callee: /^(Kernel\.)?eval$|(^|\.)(instance|class|module)_eval$/, when: "computed", risk: CODE },
    { callee: /^(Kernel\.)?(system|exec|spawn)$|^IO\.popen$/, when: "computed", unless: /,/, risk: SHELL },
    { callee: /^Marshal\.load$|^YAML\.unsafe_load$/, risk: OBJECTS },
    sql(/(^|\.)(execute|find_by_sql|query)$/),
  ],
  php: [
    { callee: /^eval$/i, when: "computed", risk: CODE },
    { callee: /^(system|exec|shell_exec|passthru|popen|proc_open)$/i, when: "computed", risk: SHELL },
    { callee: /^unserialize$/i, unless: /allowed_classes/, risk: OBJECTS },
    sql(/\.(query|exec|prepare)$|^mysql_query$/),
  ],
  csharp: [
    { callee: /(^|\.)Process\.Start$/, when: "computed", risk: "runs a computed command" },
    viaShell(/(^|\.)Process\.Start$/),
    { callee: /(^|\.)(BinaryFormatter|SoapFormatter|NetDataContractSerializer)$/, risk: OBJECTS },
    sql(/SqlCommand$|\.(ExecuteSqlRaw|FromSqlRaw)$/),
  ],
};
