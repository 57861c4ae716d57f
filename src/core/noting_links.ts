import { notePossibleLink } from "../disk/symlink_race.ts";
import type { BrokerService } from "../threads/broker_messages.ts";

/** Wraps the broker, so that the guard against symlink races (disk/symlink_race.ts) learns of each link that it makes. */
export function notingLinks(broker: BrokerService): BrokerService {
  const symlink: BrokerService["symlink"] = async (request) => {
    notePossibleLink(request.path);
    try {
      await broker.symlink(request);
    } finally {
      // Again, for the calls that began while the broker's thread was at work.
      notePossibleLink(request.path);
    }
  };
  return Object.create(broker, { symlink: { value: symlink } });
}
