// Serves one core's requests for the index. Whatever goes wrong ends the session, so nothing doubtful is ever used.
import { dirname, resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { collectGarbageOver } from "../../base/garbage.ts";
import { bestEffort, log } from "../../base/log.ts";
import { type IndexService, type IndexStatus, UNSIGNED } from "../../threads/index_messages.ts";
import { isFolderInRoots } from "../ripgrep/folders.ts";
import type { Scope } from "../scope.ts";
import { CacheFolder } from "./cache_folder.ts";
import { fileSystemOf } from "./libc.ts";
import { Signatures } from "./signatures.ts";
import { Watcher } from "./watcher.ts";

/** Draining while idle keeps the kernel's queue from overflowing. */
const DRAIN_EVERY_MS = 1000;
/** Each segment that is written leaves about this much behind. */
const GARBAGE_MB = 24;

interface Session {
  root: string;
  cache: CacheFolder;
  watcher: Watcher;
  signatures: Signatures;
  timer: ReturnType<typeof setInterval>;
}

/** Throws the reason if the root cannot be indexed. */
function startWatching(root: string, cache: CacheFolder): Watcher {
  if (!fileSystemOf(root)?.isLocal) throw new Error("the root is not on a file system that is known to be local");
  cache.requireSpace();
  return new Watcher();
}

/** What a server would find now, or else what the last one noted. Undefined if the root has never been indexed. */
export function savedIndexStatus(root: string, scope: Scope): IndexStatus | undefined {
  const cache = new CacheFolder(root, scope);
  try {
    using watcher = startWatching(root, cache);
    watcher.watch(root);
    return cache.notedStatus();
  } catch (error) {
    return { state: "off", reason: messageOf(error), files: 0 };
  }
}

/** Its sessions end when `stopped` is aborted. */
export function createIndexService(scope: Scope, stopped?: AbortSignal): IndexService {
  const sessions = new Map<string, Session>();
  stopped?.addEventListener("abort", () => [...sessions.keys()].forEach(end));

  function end(name: string): undefined {
    const session = sessions.get(name);
    sessions.delete(name);
    clearInterval(session?.timer);
    session?.watcher[Symbol.dispose]();
  }

  function inSession<T>(name: string, work: (session: Session) => T): Promise<T | undefined> {
    const session = sessions.get(name);
    try {
      return Promise.resolve(session && work(session));
    } catch (error) {
      end(name);
      const status: IndexStatus = { state: "off", reason: messageOf(error), files: 0 };
      bestEffort("note why the index is off", () => session?.cache.noteStatus(status));
      return Promise.reject(error);
    }
  }

  return {
    async openIndex(root) {
      if (!isFolderInRoots(root, scope)) throw new Error("the root is gone");
      for (const [name, session] of sessions) if (session.root === root) end(name);
      const name = crypto.randomUUID();
      const cache = new CacheFolder(root, scope);
      const watcher = startWatching(root, cache);
      const timer = setInterval(() => watcher.drain() || end(name), DRAIN_EVERY_MS);
      Deno.unrefTimer(timer);
      sessions.set(name, { root, cache, watcher, timer, signatures: new Signatures(cache) });
      const paths = await inSession(name, () => {
        cache.prepare();
        cache.noteStatus({ state: "building", files: 0 });
        return cache.segments();
      });
      for (const path of paths ?? []) {
        await inSession(name, ({ signatures }) => signatures.load(path));
        // Lets the broker's other requests in.
        await new Promise((resume) => setTimeout(resume, 0));
      }
      return name;
    },
    closeIndex: (name) => Promise.resolve(end(name)),
    watchFolder: (name, folder) =>
      inSession(name, ({ watcher }) => ({ watch: isInRoots(folder, scope) ? watcher.watch(folder) : undefined })),
    async signFiles(name, files) {
      await collectGarbageOver(GARBAGE_MB);
      return await inSession(name, ({ signatures, watcher }) => {
        const folders = new Set([...new Set(files.map((file) => dirname(file)))].filter((it) => isInRoots(it, scope)));
        const maySign = (file: string): boolean => folders.has(dirname(file)) && !watcher.mountPoints.has(file);
        return files.map((file) => maySign(resolve(file)) ? signatures.sign(resolve(file)) : UNSIGNED);
      });
    },
    saveIndex: (name, isAfterSweep) =>
      inSession(name, ({ signatures, cache }) => {
        if (isAfterSweep) cache.prepare();
        const isWhole = !isAfterSweep || signatures.removeOutdated();
        signatures.save();
        if (!isWhole) return end(name);
        if (isAfterSweep) cache.noteStatus({ state: "ready", files: signatures.files });
        return true as const;
      }),
    queryIndex: (name, needles) =>
      inSession(name, ({ watcher, signatures }) => {
        if (!watcher.drain()) return end(name);
        try {
          return { events: watcher.takeEvents(), ruledOut: needles && signatures.ruleOut(needles) };
        } catch (error) {
          log("info", `The index will be built again: ${messageOf(error)}`);
          return end(name);
        }
      }),
  };
}

/** A folder may have become a link, or unreadable, since the core saw it. It is then left out of the index. */
function isInRoots(folder: string, scope: Scope): boolean {
  try {
    return isFolderInRoots(folder, scope);
  } catch {
    return false;
  }
}
