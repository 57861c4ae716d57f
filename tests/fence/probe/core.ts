// Takes the core's place, through import_map.json. It has no path policy, so only the fences can refuse it.
import process from "node:process";

export function createCore(setup, host, broker) {
  const coreId = crypto.randomUUID();
  const actions = {
    about: () => ({ coreId, roots: setup.roots, store: setup.store, fences: setup.fences }),
    env: () => ({ ...process.env }),
    granted: () =>
      ["read", "write", "net", "env", "run", "ffi", "sys"]
        .filter((name) => Deno.permissions.querySync({ name }).state === "granted"),
    readSync: (path) => Deno.readTextFileSync(path),
    read: (path) => Deno.readTextFile(path),
    writeSync: (path) => Deno.writeTextFileSync(path, "written"),
    write: (path) => Deno.writeTextFile(path, "written"),
    rename: (from, to) => Deno.rename(from, to),
    realPath: (path) => host.realPath(path),
    broker: (method, ...args) => broker[method](...args),
    writeAfterApproval: async (path) => {
      await host.approve(0, path);
      await Deno.writeTextFile(path, "written");
    },
    die: () => new Promise(() => setTimeout(() => Promise.reject(new Error("a bug")))),
  };
  return {
    async call({ tool, args }) {
      try {
        return { content: [], structuredContent: { value: await actions[tool](...args.list) } };
      } catch (error) {
        return { content: [], structuredContent: { refused: error.hint ? error.code : error.name } };
      }
    },
    listTools: () => Promise.resolve([]),
    cancel: () => Promise.resolve(),
    cancelAll: () => Promise.resolve(),
    close: () => Promise.resolve(),
  };
}
