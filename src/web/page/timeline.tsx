// The list of changes, grouped by the run of the client that made them.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangeSummary, CheckpointSummary, Interruptions } from "../../history/mod.ts";
import { useQuery } from "./client.ts";
import { LineCounts, Pending } from "./parts.tsx";
import { hrefOf, hrefTo, type Route } from "./route.ts";
import { clientName, counted, timeOf, titleOf } from "./words.ts";

const PAGE = 50;
const RECOVERIES_SHOWN = 3;

export function Timeline({ route, version }: { route: Route; version?: string }): VNode {
  const [limit, setLimit] = useState(PAGE);
  const { path, client, tool } = route;
  const { answer, failure } = useQuery("timeline", { path, client, tool, limit }, version);
  const changes = answer?.changes ?? [];
  return (
    <aside aria-label="Timeline">
      <Filters route={route} changes={changes} />
      {!answer ? <Pending failure={failure} /> : (
        <>
          <Interrupted {...answer} />
          {runsOf(changes).map((run) => <Run key={run.at(-1)!.id} changes={run} route={route} />)}
          <ul>{answer.firstCheckpoints.map((mark) => <Checkpoint key={mark.name} {...mark} route={route} />)}</ul>
          {changes.length === 0 && (path || client || tool) && <p class="quiet">No change matches these filters.</p>}
          {answer.hidden > 0 && <p class="quiet">A rule hides {counted(answer.hidden, "change")}.</p>}
          {answer.older > 0 && (
            <button type="button" class="more" onClick={() => setLimit(limit + PAGE * 2)}>Show older changes</button>
          )}
        </>
      )}
    </aside>
  );
}

function runsOf(changes: ChangeSummary[]): ChangeSummary[][] {
  const runs: ChangeSummary[][] = [];
  for (const change of changes) {
    if (runs.at(-1)?.[0].run === change.run) runs.at(-1)!.push(change);
    else runs.push([change]);
  }
  return runs;
}

function Filters({ route, changes }: { route: Route; changes: ChangeSummary[] }): VNode {
  const set = (name: keyof Route) => (event: Event): void =>
    location.replace(hrefOf({ ...route, [name]: (event.target as HTMLInputElement).value }));
  const choices = (name: "client" | "tool", label: string, values: (string | undefined)[]): VNode => (
    <select aria-label={`Filter by ${name}`} value={route[name] ?? ""} onChange={set(name)}>
      <option value="">{label}</option>
      {[...new Set([route[name], ...values])].filter(Boolean).map((value) => (
        <option key={value} value={value}>{value}</option>
      ))}
    </select>
  );
  return (
    <div class="filters" role="search">
      <input
        type="search"
        aria-label="Filter by path"
        placeholder="Filter by path"
        defaultValue={route.path}
        onInput={set("path")}
      />
      {choices("client", "Every client", changes.map((change) => change.client))}
      {choices("tool", "Every tool", changes.map((change) => change.operation))}
    </div>
  );
}

function Interrupted({ unfinished, recoveries }: Interruptions): VNode {
  return (
    <>
      {unfinished.map(({ time, path }) => (
        <p key={time} class="notice">
          A change{path && (
            <>
              {" to "}
              <bdi>{path}</bdi>
            </>
          )} from {timeOf(time)} is unfinished. If its server has died, it is rolled back at the next change.
        </p>
      ))}
      {recoveries.slice(0, RECOVERIES_SHOWN).map(({ time, putBack, left, failed }) => (
        <p key={time} class="notice">
          An interrupted change was rolled back at {timeOf(time)}, with {counted(putBack.length, "file")} put back.
          {left.length > 0 && (
            <>
              {" Left as someone had edited them: "}
              <bdi>{left.slice(0, 10).join(", ")}</bdi>.
            </>
          )}
          {failed.length > 0 && (
            <>
              {" Not put back yet: "}
              <bdi>{failed.slice(0, 10).join(", ")}</bdi>.
            </>
          )}
        </p>
      ))}
    </>
  );
}

function Run({ changes, route }: { changes: ChangeSummary[]; route: Route }): VNode {
  const first = changes.at(-1)!;
  return (
    <section class="run">
      <div class="run-head">
        <h2>
          <bdi>{clientName(first.client)}</bdi>
        </h2>
        <a href={hrefTo(route, { since: first.id })}>All since {timeOf(first.time)}</a>
      </div>
      <ul>
        {changes.flatMap((change) => [
          ...(change.checkpoints ?? []).map((mark) => <Checkpoint key={`at ${mark.name}`} {...mark} route={route} />),
          <li key={change.id}>
            <a
              class="entry"
              href={hrefTo(route, { change: change.id })}
              aria-current={route.change === change.id ? "true" : undefined}
            >
              <span class={change.takenBackBy ? "title undone" : "title"}>{titleOf(change)}</span>
              <span class="facts">
                {timeOf(change.time)} <LineCounts added={change.linesAdded} removed={change.linesRemoved} />
                {change.takenBackBy && <span class="tag">taken back</span>}
              </span>
            </a>
          </li>,
        ])}
      </ul>
    </section>
  );
}

function Checkpoint({ name, time, route }: CheckpointSummary & { route: Route }): VNode {
  return (
    <li>
      <a
        class="entry checkpoint"
        href={hrefTo(route, { checkpoint: name })}
        aria-current={route.checkpoint === name ? "true" : undefined}
      >
        <span class="title">
          Checkpoint “<bdi>{name}</bdi>”
        </span>
        <span class="facts">{timeOf(time)}</span>
      </a>
    </li>
  );
}
