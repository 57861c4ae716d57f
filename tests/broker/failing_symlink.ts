// Takes the place of the broker's symlink.ts. The first request is never answered, and throws where nothing catches it.
import { symlink as real } from "../../src/broker/files/symlink.ts?real";

let hasFailed = false;

export function symlink(request, scope) {
  if (hasFailed) return real(request, scope);
  hasFailed = true;
  return new Promise(() => setTimeout(() => JSON.parse("a bug")));
}
