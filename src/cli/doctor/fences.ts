import { messageOf } from "../../base/errors.ts";
import type { Abilities } from "../../fence/abilities.ts";
import { landlockObstacle, type UnfencedSetup } from "../../fence/plan_launch.ts";
import type { ProbeOutcome } from "../../threads/core_messages.ts";
import type { Check } from "./check.ts";
import { probeCore } from "./probe_core.ts";

const ONLY_QUERIED =
  "grants no outside read (queried, as Deno prompts on a terminal; `echo | fencefs doctor` tries it)";

/** Probes the fences that a server with this setup would have. */
export async function checkFences(setup: UnfencedSetup, abilities: Abilities, scratch?: string): Promise<Check[]> {
  if (!scratch) {
    const detail = "not proved: no temporary folder outside the roots can be written. Set TMPDIR to one.";
    return [{ name: "fences", state: "broken", detail }];
  }
  const expected = { ...abilities, noLandlock: landlockObstacle(setup, abilities) };
  try {
    return judgeProbe(await probeCore(setup, expected, scratch), expected, setup.settings.landlock === "require");
  } catch (error) {
    return [{ name: "fences", state: "broken", detail: `the core did not start: ${messageOf(error)}` }];
  }
}

/** A fence holds only if it gave its own kind of refusal. One that did not is broken, unless it is known to be off. */
export function judgeProbe(probe: ProbeOutcome, abilities: Abilities, landlockRequired: boolean): Check[] {
  const { unscopedFor, workers, noLandlock } = abilities;
  const noScope = unscopedFor
    ? `Deno refuses ${unscopedFor} unless everything is granted`
    : workers
    ? undefined
    : "only Deno's own flags apply, since a Worker needs read on the program's folder";
  const judge = (name: string, tried: string, refusal: string | undefined, own: string[], whyOff?: string): Check => {
    if (refusal && own.includes(refusal)) return { name, state: "ok", detail: `refused ${tried} (${refusal})` };
    const seen = refusal ? `${tried} failed for another reason (${refusal})` : `${tried} was not refused`;
    return { name, state: whyOff ? "off" : "broken", detail: whyOff ? `${whyOff}; ${seen}` : seen };
  };
  const landlock: Check = probe.linkTried || !noLandlock
    ? judge("landlock", "a read through a link that leads out", probe.throughLink, ["PermissionDenied"], noLandlock)
    : { name: "landlock", state: "off", detail: noLandlock };
  if (landlockRequired && landlock.state === "off") {
    landlock.state = "broken";
    landlock.detail = `--landlock=require cannot be met: ${landlock.detail}`;
  }
  return [
    judge("path policy", "a path outside the roots", probe.policy, ["NOT_ALLOWED", "ROOTS_EMPTY"]),
    probe.direct === "NotGranted"
      ? { name: "deno", state: "ok", detail: ONLY_QUERIED }
      : judge("deno", "an outside read that skips the policy", probe.direct, ["NotCapable"], noScope),
    landlock,
    probe.network
      ? { name: "network", state: noScope ? "off" : "broken", detail: "the core holds the network permission" }
      : { name: "network", state: "ok", detail: "the core holds no network permission" },
  ];
}
