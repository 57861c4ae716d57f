// The files of a diff, each in a card.
import type { VNode } from "preact";
import type { FileView } from "../../toolkit/report/diff_view.ts";
import { Hunks, ROW_HEIGHT } from "./hunks.tsx";
import { chunksOf, Lazy, LineCounts } from "./parts.tsx";
import { hrefOf, type Route } from "./route.ts";
import { sizeOf } from "./words.ts";

const FILES_AT_ONCE = 10;
const CARD_HEIGHT = 62;

const MISSING: Record<NonNullable<FileView["missing"]>, string> = {
  "too large": "This file is too large to show.",
  "no longer kept": "The history no longer holds this file's content.",
  protected: "A rule protects this file's content.",
};

interface FilesProps {
  files: FileView[];
  route: Route;
  revert?(path: string): void;
}

export function Files({ files, ...shared }: FilesProps): VNode {
  return (
    <>
      {chunksOf(files, FILES_AT_ONCE).map((group, index) => (
        <Lazy
          key={index}
          isEager={index === 0}
          height={group.reduce((sum, { lines }) => sum + CARD_HEIGHT + (lines?.length ?? 2) * ROW_HEIGHT, 0)}
          draw={() =>
            group.map((file) => <Card key={`${file.by} ${file.action} ${file.path}`} file={file} {...shared} />)}
        />
      ))}
    </>
  );
}

function Card({ file, route, revert }: Omit<FilesProps, "files"> & { file: FileView }): VNode {
  const { path, from, action, by, modes, lines, binary, missing } = file;
  return (
    <article class="file">
      <div class="file-head">
        <h3>
          {from && (
            <>
              <bdi>{from}</bdi>
              {" → "}
            </>
          )}
          <a href={hrefOf({ ...route, file: path })}>
            <bdi>{path}</bdi>
          </a>
        </h3>
        {action !== "edited" && <span class={`tag ${action}`}>{action}</span>}
        {by !== "agent" && (
          <span class="tag outside">{by === "both" ? "also edited by someone else" : "edited by someone else"}</span>
        )}
        <LineCounts added={file.added} removed={file.removed} />
        {revert && (
          <button type="button" aria-label={`Revert file ${path}`} onClick={() => revert(path)}>
            Revert file
          </button>
        )}
      </div>
      {modes && <p class="remark">Its permissions went from {modes[0].toString(8)} to {modes[1].toString(8)}.</p>}
      {missing
        ? <p class="remark">{MISSING[missing]}</p>
        : binary
        ? <Versions {...binary} />
        : lines?.length
        ? <Hunks path={path} lines={lines} isSplit={route.layout === "split"} />
        : !modes && <p class="remark">{withoutLines(file)}</p>}
      {file.isPartial && <p class="remark">Only a part of this diff is shown.</p>}
    </article>
  );
}

function withoutLines({ kind, action, lines, isPartial }: FileView): string {
  if (kind === "dir") return "A folder.";
  if (isPartial) return "Click the file's name to see its lines.";
  return action === "moved"
    ? "Its content is the same."
    : action === "edited" && lines
    ? "Its text is the same."
    : "An empty file.";
}

function Versions({ before, after }: NonNullable<FileView["binary"]>): VNode {
  return (
    <div class="versions">
      {Object.entries({ Before: before, After: after }).map(([label, version]) =>
        version && (
          <figure key={label}>
            {version.image
              ? <img src={version.image} alt={`The picture ${label.toLowerCase()} the change`} />
              : <p class="quiet">Not text</p>}
            <figcaption>{label}, {sizeOf(version.size)}</figcaption>
          </figure>
        )
      )}
    </div>
  );
}
