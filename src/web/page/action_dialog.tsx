// Shows what a way back will do, does it, and offers to undo it.
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Action, ActionResult, Failure } from "../api.ts";
import { ask, type Reply } from "./client.ts";
import { LineCounts } from "./parts.tsx";
import { hrefTo, type Route } from "./route.ts";
import { conflictText, counted } from "./words.ts";

const FILES_LISTED = 50;

/** What will happen to a file, by the `action` of its record. */
const EFFECTS: Record<string, string> = {
  edited: "Edit",
  overwritten: "Replace",
  created: "Bring back",
  restored: "Bring back",
  removed: "Remove",
  trashed: "Send to the trash",
  moved: "Move",
  shortened: "Shorten",
  appended: "Add to",
  "created folder": "Make the folder",
  "removed folder": "Remove the folder",
};

export interface Proposal {
  /** The label of the button that does it. */
  verb: string;
  subject: string;
  action: Action;
}

interface Step extends Proposal {
  force: boolean;
}

export function ActionDialog({ proposal, route, close }: { proposal: Proposal; route: Route; close(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [step, setStep] = useState<Step>({ ...proposal, force: false });
  const [reply, setReply] = useState<Reply<"act"> & { isDone?: boolean }>();
  const send = async (dry_run: boolean): Promise<void> => {
    setReply(undefined);
    const reply = await ask("act", { ...step.action, force: step.force, dry_run });
    setReply({ ...reply, isDone: !dry_run && !reply.failure });
  };
  useEffect(() => dialog.current!.showModal(), []);
  useEffect(() => {
    send(true);
  }, [step]);
  // The button that had the focus is gone after each answer.
  useEffect(() => dialog.current!.querySelector<HTMLElement>(".dismiss")!.focus(), [reply]);

  const { answer, failure, isDone } = reply ?? {};
  const dismiss = (): void => dialog.current!.close();
  const undo = (backup_id: string): void =>
    setStep({ verb: "Undo", subject: "that", action: { action: "revert", backup_id }, force: false });
  const canForce = !step.force && failure?.conflicts?.some(({ kind }) => kind !== "erased" && kind !== "purged");
  return (
    <dialog ref={dialog} aria-labelledby="question" onClose={close}>
      <h2 id="question">
        {isDone ? "Done" : (
          <>
            {step.verb} <bdi>{step.subject}</bdi>?
          </>
        )}
      </h2>
      <div class="answer" role="status" tabIndex={0}>
        {failure
          ? <Obstacle failure={failure} route={route} dismiss={dismiss} />
          : !answer
          ? <p class="quiet">Working…</p>
          : isDone
          ? (
            <p>
              {counted(answer.files.length + answer.more, "file")}{" "}
              changed. This is in the history too, so you can undo it later as well.
            </p>
          )
          : <Preview result={answer} isForced={step.force} />}
      </div>
      <div class="actions">
        {isDone && answer?.id && <button type="button" onClick={() => undo(answer.id!)}>Undo</button>}
        <button type="button" class="dismiss" onClick={dismiss}>{isDone ? "Close" : "Cancel"}</button>
        {canForce && (
          <button type="button" class="danger" onClick={() => setStep({ ...step, force: true })}>
            Overwrite those edits…
          </button>
        )}
        {!isDone && !!answer?.files.length && (
          <button
            type="button"
            class={step.force ? "danger" : "primary"}
            onClick={() => send(false)}
          >
            {step.verb}
          </button>
        )}
      </div>
    </dialog>
  );
}

function Preview({ result: { files, more }, isForced }: { result: ActionResult; isForced: boolean }): VNode {
  if (files.length === 0) return <p>There is nothing to do. The files are already that way.</p>;
  const unlisted = Math.max(0, files.length - FILES_LISTED) + more;
  return (
    <>
      <p>
        {isForced
          ? "This overwrites the later edits, which stay in the history or the trash. It will:"
          : "Nothing has changed yet. This will:"}
      </p>
      <ul class="effects">
        {files.slice(0, FILES_LISTED).map(({ action, path, from, lines_added, lines_removed }, index) => (
          <li key={index}>
            {EFFECTS[action] ?? "Change"} {from && (
              <>
                <code>{from}</code>
                {" to "}
              </>
            )}
            <code>{path}</code> <LineCounts added={lines_added} removed={lines_removed} />
          </li>
        ))}
        {unlisted > 0 && <li>and change {counted(unlisted, "more file")}</li>}
      </ul>
    </>
  );
}

function Obstacle({ failure, route, dismiss }: { failure: Failure; route: Route; dismiss(): void }): VNode {
  if (!failure.conflicts) return <p>{failure.message}</p>;
  return (
    <>
      <p>This would cost other work, so nothing was changed.</p>
      <ul class="effects">
        {failure.conflicts.map((conflict, index) => (
          <li key={index}>
            <code>{conflict.path}</code> {conflictText(conflict)}.{" "}
            {conflict.by !== "outside" && (
              <a href={hrefTo(route, { change: conflict.by })} onClick={dismiss}>See that change</a>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
