// The calls in the audit log: reads, changes and refusals.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useQuery } from "./client.ts";
import { Empty, Pending } from "./parts.tsx";
import { clientName, refusalName, timeOf } from "./words.ts";

const PAGE = 200;
const REFRESH_MS = 3000;

export function ActivityView(): VNode {
  const [limit, setLimit] = useState(PAGE);
  const [refused, setRefused] = useState(false);
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick((count) => count + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const { answer: calls, failure } = useQuery("activity", { limit, refused }, tick);
  return (
    <>
      <div class="heading">
        <h2>Reads and refusals</h2>
        <label>
          <input type="checkbox" checked={refused} onChange={() => setRefused(!refused)} /> Only refusals
        </label>
      </div>
      {!calls
        ? <Pending failure={failure} />
        : calls.length === 0
        ? <Empty title="Nothing yet">The audit log has no such call for this folder.</Empty>
        : (
          <table>
            <thead>
              <tr>
                <th>When</th>
                <th>Who</th>
                <th>Tool</th>
                <th>Files</th>
                <th>Outcome</th>
              </tr>
            </thead>
            <tbody>
              {calls.map(({ time, client, tool, paths, code }, index) => (
                <tr key={index}>
                  <td>{timeOf(time)}</td>
                  <td>
                    <bdi>{clientName(client)}</bdi>
                  </td>
                  <td>{tool.replaceAll("_", " ")}</td>
                  <td>
                    <code>{paths.join(", ")}</code>
                  </td>
                  <td>{code ? <span class="tag deleted">{refusalName(code)}</span> : "Allowed"}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      {calls?.length === limit && (
        <button type="button" class="more" onClick={() => setLimit(limit + PAGE)}>Show more</button>
      )}
    </>
  );
}
