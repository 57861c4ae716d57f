// What the page shows is kept in the address's fragment, so that links survive a reload.
import { useEffect, useState } from "preact/hooks";

export interface Route {
  /** One change, by its id. */
  change?: string;
  /** All from this change on, or since this checkpoint. */
  since?: string;
  checkpoint?: string;
  /** Only this file of the diff. */
  file?: string;
  view?: "trash" | "activity";
  layout?: "split";
  /** The timeline's filters. */
  path?: string;
  client?: string;
  tool?: string;
}

function currentRoute(): Route {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const update = (): void => setRoute(currentRoute());
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

export function hrefOf(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** A link to something else that keeps the filters and the layout. */
export function hrefTo({ path, client, tool, layout }: Route, target: Route): string {
  return hrefOf({ ...target, path, client, tool, layout });
}
