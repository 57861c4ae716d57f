// The frame: header, timeline and the view that the address names.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ActionDialog, type Proposal } from "./action_dialog.tsx";
import { ActivityView } from "./activity.tsx";
import { ChangeView, SinceView } from "./change.tsx";
import { ask, STOPPED, useQuery } from "./client.ts";
import { Empty } from "./parts.tsx";
import { hrefTo, type Route, useRoute } from "./route.ts";
import { Timeline } from "./timeline.tsx";
import { TrashView } from "./trash.tsx";

const POLL_MS = 1000;

/** `version` changes whenever the history does. */
function useHistoryVersion(): { version?: string; isEmpty: boolean; isStopped: boolean } {
  const [state, setState] = useState({ version: undefined as string | undefined, isEmpty: false, isStopped: false });
  useEffect(() => {
    const poll = async (): Promise<void> => {
      const { answer, failure } = await ask("timeline", { limit: 1 });
      setState((old) => {
        const version = answer ? JSON.stringify(answer) : old.version;
        const isStopped = failure === STOPPED;
        if (version === old.version && isStopped === old.isStopped) return old;
        return { version, isStopped, isEmpty: answer ? answer.changes.length === 0 : old.isEmpty };
      });
      setTimeout(poll, POLL_MS);
    };
    poll();
  }, []);
  return state;
}

export function App(): VNode {
  const route = useRoute();
  const { version, isEmpty, isStopped } = useHistoryVersion();
  const about = useQuery("about", {}).answer;
  const [proposal, setProposal] = useState<Proposal>();
  const main = useRef<HTMLElement>(null);
  const subject = route.view ?? route.change ?? route.since ?? route.checkpoint;
  useEffect(() => main.current!.scrollTo(0, 0), [subject, route.file]);
  const tab = (label: string, view?: Route["view"]): VNode => (
    <a href={hrefTo(route, { view })} aria-current={route.view === view ? "page" : undefined}>{label}</a>
  );
  const shared = { route, version, propose: about?.isReadOnly || isStopped ? undefined : setProposal };
  return (
    <div class={`app ${subject || isEmpty ? "shows-main" : "shows-timeline"}`}>
      <header>
        <button type="button" class="skip" onClick={() => main.current!.focus()}>Skip to the content</button>
        <h1>fencefs review</h1>
        <span class="roots">{about?.roots.join(", ")}</span>
        <nav aria-label="Views">
          {tab("Changes")}
          {tab("Trash", "trash")}
          {about?.hasAuditLog && tab("Reads and refusals", "activity")}
        </nav>
      </header>
      {isStopped && (
        <p class="banner" role="alert">
          The review server has stopped, so this page no longer follows the agents. Run <code>fencefs review</code>{" "}
          again.
        </p>
      )}
      {!route.view && <Timeline route={route} version={version} />}
      <main ref={main} tabIndex={0} class={route.view && "wide"}>
        {route.view === "trash"
          ? <TrashView {...shared} />
          : route.view === "activity"
          ? <ActivityView />
          : route.change
          ? <ChangeView {...shared} id={route.change} />
          : subject
          ? <SinceView {...shared} />
          : version && <Welcome isEmpty={isEmpty} />}
      </main>
      {proposal && <ActionDialog proposal={proposal} route={route} close={() => setProposal(undefined)} />}
    </div>
  );
}

function Welcome({ isEmpty }: { isEmpty: boolean }): VNode {
  if (!isEmpty) return <Empty title="Pick a change">You will see what it did, and can take it back.</Empty>;
  return (
    <Empty title="No changes yet">
      Add fencefs to your client with{" "}
      <code>fencefs config --client NAME</code>, and ask the agent to change a file in this folder. The change will
      appear here at once. If your server has its own <code>--backup-dir</code>, give this command the same one.
    </Empty>
  );
}
