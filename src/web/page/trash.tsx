// What was deleted and can be brought back.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ViewProps } from "./change.tsx";
import { useQuery } from "./client.ts";
import { Empty, Pending } from "./parts.tsx";
import { sizeOf, timeOf } from "./words.ts";

const PAGE = 200;

export function TrashView({ version, propose }: ViewProps): VNode {
  const [limit, setLimit] = useState(PAGE);
  const { answer, failure } = useQuery("trash", { limit }, version);
  if (!answer) return <Pending failure={failure} />;
  if (answer.total === 0) {
    return <Empty title="The trash is empty">What an agent deletes comes here, and can be brought back.</Empty>;
  }
  return (
    <>
      <div class="heading">
        <h2>Trash</h2>
      </div>
      <table>
        <thead>
          <tr>
            <th>Was at</th>
            <th>Size</th>
            <th>Deleted</th>
            <th>
              <span class="unseen">Action</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {answer.items.map(({ id, path, kind, size, time }) => (
            <tr key={id}>
              <td>
                <code>{path}</code>
              </td>
              <td>{size !== undefined ? sizeOf(size) : kind === "dir" ? "Folder" : "Link"}</td>
              <td>{timeOf(time)}</td>
              <td class="end">
                {propose && (
                  <button
                    type="button"
                    aria-label={`Restore ${path}`}
                    onClick={() =>
                      propose({ verb: "Restore", subject: path, action: { action: "restore_trash", sd_id: id } })}
                  >
                    Restore
                  </button>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {answer.total > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit + PAGE)}>Show more</button>
      )}
    </>
  );
}
