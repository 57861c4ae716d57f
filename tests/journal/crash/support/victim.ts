// A process that makes one change and signals itself at one of its calls, named by its index or a part of its label.
import { preparedCore } from "./core.ts";
import { withFaults } from "./faults.ts";

const { place, before, call, at, signal = "SIGKILL" } = await new Response(Deno.stdin.readable).json();
await using core = await preparedCore(place, before);
const decide = ({ index, label }) => {
  if (typeof at === "number" ? index !== at : !label.includes(at)) return;
  Deno.stdout.writeSync(new TextEncoder().encode("reached\n"));
  return signal;
};
await withFaults(decide, () => core.ok(...call));
