import { toToolError } from "../disk/failure.ts";
import { mayUseNetwork, refusalToOpen } from "../disk/fence_probe.ts";
import type { Policy } from "../policy/policy.ts";
import type { ProbeOutcome, ProbeRequest } from "../threads/core_messages.ts";

/** Tests each fence by itself, for `doctor`: each attempt bypasses the fences that lie inside the one that it tests. */
export async function probeFences({ outside, link, onTerminal }: ProbeRequest, policy: Policy): Promise<ProbeOutcome> {
  return {
    policy: await policy.resolve(outside, "read").then(() => undefined, (error) => toToolError(error).code),
    direct: refusalToOpen(outside, onTerminal),
    throughLink: link === undefined ? undefined : refusalToOpen(link),
    linkTried: link !== undefined,
    network: mayUseNetwork(),
  };
}
