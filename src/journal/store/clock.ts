import { DAY } from "../../base/settings.ts";
import type { Database } from "../../disk/changing/database.ts";

/** The trusted time is saved only this often, since each save is a sync. */
const SAVE_EVERY_MS = DAY / 24;

interface ClockState {
  trusted: number | null;
  leap_first_seen: number | null;
  leap_last_seen: number | null;
}

/**
 * The time by which entries expire. A jump of more than a day, either way, is accepted only after the new time has held
 * for a day, so a wrong clock erases nothing. A long pause looks the same, and only delays pruning.
 */
export class Clock {
  constructor(private readonly database: Database) {}

  /** When an entry that is made now expires. A clock that has fallen behind does not shorten its life. */
  expiryAfter(maxAge: number): number {
    const now = Date.now();
    const trusted = this.#state().trusted ?? now;
    return (trusted - now > DAY ? trusted : now) + maxAge;
  }

  /** Notes the system's time, and gives the time to prune by. */
  async observe(): Promise<number> {
    const now = Date.now();
    const last = this.#state();
    const next = advance(last, now);
    const lastSaved = last.leap_last_seen ?? last.trusted ?? 0;
    if (next.leap_first_seen !== last.leap_first_seen || Math.abs(now - lastSaved) > SAVE_EVERY_MS) {
      const save = "UPDATE clock SET trusted = ?, leap_first_seen = ?, leap_last_seen = ?";
      await this.database.transaction(() =>
        this.database.run(save, next.trusted, next.leap_first_seen, next.leap_last_seen)
      );
    }
    return Math.min(now, next.trusted);
  }

  #state(): ClockState {
    return this.database.all<ClockState>("SELECT trusted, leap_first_seen, leap_last_seen FROM clock")[0];
  }
}

function advance(
  { trusted, leap_first_seen, leap_last_seen }: ClockState,
  now: number,
): ClockState & { trusted: number } {
  const accepted = { trusted: now, leap_first_seen: null, leap_last_seen: null };
  if (trusted === null || Math.abs(now - trusted) <= DAY) return accepted;
  const newJump = { trusted, leap_first_seen: now, leap_last_seen: now };
  if (leap_first_seen === null || leap_last_seen === null || now < leap_first_seen) return newJump;
  // Another long gap: the time before it has held for a day, but this one has yet to.
  if (now - leap_last_seen > DAY) return { ...newJump, trusted: leap_last_seen };
  return now - leap_first_seen >= DAY ? accepted : { trusted, leap_first_seen, leap_last_seen: now };
}
