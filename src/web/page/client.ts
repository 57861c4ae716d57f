// The page's calls to its server.
import { useEffect, useState } from "preact/hooks";
import type { Failure, Queries } from "../api.ts";

/** The failure of a request that reached no server, or one that does not know this page. */
export const STOPPED: Failure = { code: "STOPPED", message: "The review server has stopped." };

export type Reply<Name extends keyof Queries> = { answer?: Queries[Name]["answer"]; failure?: Failure };

export async function ask<Name extends keyof Queries>(
  name: Name,
  request: Queries[Name]["request"],
): Promise<Reply<Name>> {
  try {
    const response = await fetch(`api/${name}`, { method: "POST", body: JSON.stringify(request) });
    if (response.status === 403) return { failure: STOPPED };
    if (response.status >= 500) {
      return { failure: { code: "INTERNAL", message: "Something went wrong. The terminal has the details." } };
    }
    return response.ok ? { answer: await response.json() } : { failure: await response.json() };
  } catch {
    return { failure: STOPPED };
  }
}

/**
 * Asks whenever the request or `version` changes. A new request starts empty. A new version keeps the last answer until
 * the next one comes, or for good if the server has stopped.
 */
export function useQuery<Name extends keyof Queries>(
  name: Name,
  request: Queries[Name]["request"],
  version: unknown = 0,
): Reply<Name> {
  // Asking for more of a list is no new request.
  const key = JSON.stringify({ ...request, limit: undefined });
  const [last, setLast] = useState<Reply<Name> & { key?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    ask(name, request).then((reply) => {
      if (!isCurrent) return;
      setLast((old) => ({ ...reply.failure === STOPPED && old.key === key && old, failure: undefined, ...reply, key }));
    });
    return () => {
      isCurrent = false;
    };
  }, [JSON.stringify(request), version]);
  return last.key === key ? last : {};
}
