import { LINUX, resolverOn } from "./machines.ts";
import { all, table } from "./table.ts";

const rules = ["customers/", "strasse"].map((pattern) => ({ pattern, level: "protected" }));
const disk = Object.fromEntries(
  ["Customers/x", "casefold/Customers/x", "casefold/.ssh/config", "casefold/Main.ts", "casefold/a.pem", "2024/1"]
    .map((name) => [`/p/${name}`, {}]),
);

table("rules ignore case in one folder that does, and nowhere else", resolverOn(LINUX, ["/p"], disk, { rules }), [
  ...["Customers/x", "Customers/new", "2024/CUSTOMERS/x", "Straße"].map((name) => [name, `/p/${name}`]),
  ...all(["customers/x", "casefold/Customers/x", "casefold/CUſTOMERS/x", "casefold/Straße"], "NOT_ALLOWED"),
  ...all(["casefold/.ßh/config", "casefold/.ſsh/config"], "SECRET_DENIED"),
]);

table("a root that ignores case does not make its parent do so", resolverOn(LINUX, ["/p/casefold"], disk), [
  ["MAIN.TS", "/p/casefold/Main.ts"],
  ["/p/CASEFOLD/Main.ts", "NOT_ALLOWED"],
]);

const withEmptyMount = { ...LINUX, mounts: [{ point: "/p/usb", type: "fuse", source: "disk", options: "" }] };
const settings = { rules, allowedSecrets: ["A.PEM"] };
table(
  "where no name can tell, a rule that closes ignores case and one that opens does not",
  resolverOn(withEmptyMount, ["/p"], { ...disk, "/p/usb": {} }, settings),
  [["usb/Customers/x", "NOT_ALLOWED"], ["usb/a.pem", "SECRET_DENIED"], ["usb/A.PEM", "/p/usb/A.PEM"]],
);
