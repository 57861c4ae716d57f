// The diff of one change, or of all since a change or a checkpoint.
import type { ComponentChildren, VNode } from "preact";
import type { DiffView } from "../../toolkit/report/diff_view.ts";
import type { Proposal } from "./action_dialog.tsx";
import { useQuery } from "./client.ts";
import { Files } from "./files.tsx";
import { Empty, LineCounts, Pending } from "./parts.tsx";
import { hrefOf, hrefTo, type Route } from "./route.ts";
import { clientName, counted, timeOf, titleOf } from "./words.ts";

export interface ViewProps {
  route: Route;
  /** Changes whenever the history does. */
  version?: string;
  /** Opens the dialog that shows what an action will do. Absent if nothing can be changed. */
  propose?(proposal: Proposal): void;
}

export function ChangeView({ id, route, version, propose }: ViewProps & { id: string }): VNode {
  const { answer: change, failure } = useQuery("change", { id }, version);
  const diff = useQuery("diff", { change: id, path: route.file });
  if (!change) return <Pending failure={failure} />;
  const offer = change.canBeTakenBack && !change.takenBackBy ? propose : undefined;
  const revert = (file_path?: string): void =>
    offer?.({
      verb: "Revert",
      subject: file_path ?? "this change",
      action: { action: "revert", backup_id: id, file_path },
    });
  return (
    <>
      <Heading
        route={route}
        title={titleOf(change)}
        diff={diff.answer}
        facts={`${clientName(change.client)}, ${timeOf(change.time)}`}
      >
        <a class="button" href={hrefTo(route, { since: id })}>Show all since</a>
        {offer && <button type="button" class="primary" onClick={() => revert()}>Revert this change</button>}
      </Heading>
      {change.takenBackBy && (
        <p class="notice">
          This was taken back by <a href={hrefTo(route, { change: change.takenBackBy })}>a later change</a>.
        </p>
      )}
      {!change.canBeTakenBack && !change.takenBackBy && (
        <p class="notice">This cannot be reverted, because what it deleted is no longer in the trash.</p>
      )}
      {diff.answer
        ? (
          <Files
            key={`${id} ${route.file}`}
            files={diff.answer.files}
            route={route}
            revert={offer && change.fileCount > 1 ? revert : undefined}
          />
        )
        : <Pending failure={diff.failure} />}
    </>
  );
}

export function SinceView({ route, version, propose }: ViewProps): VNode {
  const { checkpoint, since, file } = route;
  const { answer: diff, failure } = useQuery("diff", { from: checkpoint ?? since, path: file }, version);
  if (!diff) return <Pending failure={failure} />;
  const title = checkpoint ? `Everything since the checkpoint “${checkpoint}”` : "Everything from that change on";
  const rollBack = (name: string): void =>
    propose?.({ verb: "Roll back", subject: `to “${name}”`, action: { action: "rollback", name } });
  return (
    <>
      <Heading route={route} title={title} diff={diff} facts={counted(diff.changeCount, "change")}>
        {checkpoint && propose && diff.files.length > 0 && (
          <button
            type="button"
            class="primary"
            onClick={() => rollBack(checkpoint)}
          >
            Roll back to this checkpoint
          </button>
        )}
      </Heading>
      {diff.isIncomplete && (
        <p class="notice">Some changes are missing here. They have expired, or a rule hides them.</p>
      )}
      {diff.files.length === 0 && <Empty title="No difference">The files are as they were then.</Empty>}
      <Files key={`${title} ${since} ${file}`} files={diff.files} route={route} />
    </>
  );
}

function Heading(
  { route, title, facts, diff, children }: {
    route: Route;
    title: string;
    facts: string;
    diff?: DiffView;
    children: ComponentChildren;
  },
): VNode {
  const sum = (field: "added" | "removed"): number =>
    diff?.files.reduce((total, file) => total + (file[field] ?? 0), 0) ?? 0;
  const layout = (label: string, value: Route["layout"]): VNode => (
    <a href={hrefOf({ ...route, layout: value })} aria-current={route.layout === value ? "true" : undefined}>{label}</a>
  );
  return (
    <div class="heading">
      <div>
        <a class="back" href={hrefTo(route, {})}>← All changes</a>
        <h2>{title}</h2>
        <p class="quiet">
          <bdi>{facts}</bdi>
          {diff && (
            <>
              {` · ${counted(new Set(diff.files.map((file) => file.path)).size, "file")} `}
              <LineCounts added={sum("added")} removed={sum("removed")} />
            </>
          )}
          {route.file && (
            <>
              {" · "}
              <a href={hrefOf({ ...route, file: undefined })}>Show every file</a>
            </>
          )}
        </p>
      </div>
      <div class="actions">
        <span class="switch" role="group" aria-label="Layout">
          {layout("Unified", undefined)}
          {layout("Side by side", "split")}
        </span>
        {children}
      </div>
    </div>
  );
}
