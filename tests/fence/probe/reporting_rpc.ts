// Takes the place of rpc.ts, which every thread loads, so that each Worker says on stderr whether it holds net.
export * from "../../../src/threads/rpc.ts?real";

if ("WorkerGlobalScope" in globalThis) {
  const asked = [{ name: "net" }, { name: "net", host: "127.0.0.1" }];
  const holds = asked.some((permission) => Deno.permissions.querySync(permission).state === "granted");
  console.error(`net ${self.name} ${holds}`);
}
