// Wraps every file-system and database call of this thread, so that a test can make any one of them go wrong.
import fs from "node:fs";
import path from "node:path";
import { DatabaseSync, StatementSync } from "node:sqlite";

const LOOKS = ["lstatSync", "statSync", "realPathSync", "readLinkSync", "readDirSync"];
const CHANGES = [
  "mkdirSync",
  "renameSync",
  "removeSync",
  "chmodSync",
  "chownSync",
  "linkSync",
  "symlinkSync",
  "utimeSync",
];

let watcher;

/**
 * Runs `work`, and shows `decide` each call before it is made: `{ index, label, changes }`. It answers "fail" to make
 * that call throw, or "die" to make every later one throw too, which leaves on disk what a kill would. Or it
 * names a signal for this process.
 */
export async function withFaults(decide, work) {
  const run = watcher = { decide, points: [], dead: false, busy: false };
  try {
    return { result: await work(), points: run.points, died: run.dead };
  } finally {
    watcher = undefined;
  }
}

/** `halfWay` does a part of the call's work first. */
function reach(label, changes, halfWay) {
  const point = { index: watcher.points.length, label, changes };
  if (!watcher.dead) {
    watcher.points.push(point);
    const fault = watcher.decide(point);
    if (!fault) return;
    halfWay?.();
    if (fault.startsWith("SIG")) return Deno.kill(Deno.pid, fault);
    watcher.dead = fault === "die";
  }
  throw Object.assign(new Error(`Input/output error (os error 5): ${label}`), { code: "EIO" });
}

function wrap(owner, name, { changes, label = () => name, halfWay, instead }) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (!watcher || watcher.busy) return real.apply(this, args);
    watcher.busy = true;
    try {
      reach(label.apply(this, args), typeof changes === "function" ? changes.apply(this, args) : changes);
      if (halfWay) reach(`half of ${name}`, true, () => halfWay(real.bind(this), ...args));
      return instead ? instead() : real.apply(this, args);
    } finally {
      watcher.busy = false;
    }
  };
}

function removeOneEntry(_remove, target) {
  const [first] = fs.lstatSync(target).isDirectory() ? fs.readdirSync(target) : [];
  if (first) fs.rmSync(path.join(target, first), { recursive: true });
}

for (const name of LOOKS) wrap(Deno, name, { changes: false });
for (const name of CHANGES) wrap(Deno, name, { changes: true });
wrap(Deno, "remove", { changes: true, halfWay: removeOneEntry });
wrap(Deno, "openSync", { changes: (_path, options) => Boolean(options?.create || options?.createNew) });

const file = Deno.FsFile.prototype;
for (const name of ["readSync", "seekSync", "statSync", "tryLockSync"]) wrap(file, name, { changes: false });
for (const name of ["truncateSync", "utimeSync"]) wrap(file, name, { changes: true });
wrap(file, "writeSync", { changes: true, halfWay: (write, bytes) => write(bytes.subarray(0, bytes.length >> 1)) });
// What a killed process wrote stays, synced or not. So a sync can fail here, but need not take its time.
wrap(file, "syncSync", { changes: false, instead: () => {} });
wrap(file, "sync", { changes: false, instead: () => Promise.resolve() });

const exec = DatabaseSync.prototype.exec;
DatabaseSync.prototype.exec = function (sql) {
  return exec.call(this, sql.replace("synchronous = FULL", "synchronous = OFF"));
};
wrap(DatabaseSync.prototype, "exec", { changes: true, label: (sql) => sql.trim().slice(0, 40) });
for (const name of ["run", "all"]) {
  wrap(StatementSync.prototype, name, {
    changes() {
      return !/^(SELECT|PRAGMA user_version|BEGIN)/.test(this.sourceSQL);
    },
    label() {
      return this.sourceSQL.slice(0, 60);
    },
  });
}
