// Small pieces that several views use.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../api.ts";

export function LineCounts({ added, removed }: { added?: number; removed?: number }): VNode | null {
  if (!added && !removed) return null;
  return (
    <span class="counts">
      <span class="plus">+{(added ?? 0).toLocaleString("en")}</span>{" "}
      <span class="minus">−{(removed ?? 0).toLocaleString("en")}</span>
    </span>
  );
}

/** Stands where an answer has not come, or was refused. */
export function Pending({ failure }: { failure?: Failure }): VNode {
  if (!failure) return <p class="quiet pending" role="status">Loading…</p>;
  const isGone = failure.code === "NOT_FOUND";
  return (
    <Empty title={isGone ? "This is no longer in the history" : "This cannot be shown"}>
      {isGone ? "It may have expired." : failure.message}
    </Empty>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Draws its content only once it is near the screen, so that a huge diff opens at once. `height` is a guess, in pixels. */
export function Lazy(
  { height, isEager, draw }: { height: number; isEager?: boolean; draw(): ComponentChildren },
): VNode {
  const [isNear, setNear] = useState(isEager);
  const holder = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isNear) return;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setNear(true);
    }, { root: holder.current!.closest("main"), rootMargin: "800px" });
    observer.observe(holder.current!);
    return () => observer.disconnect();
  }, [isNear]);
  if (!isNear) return <div ref={holder} style={{ height: `${height}px` }} />;
  return <div class="drawn" style={{ containIntrinsicHeight: `auto ${height}px` }}>{draw()}</div>;
}

export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from(
    { length: Math.ceil(items.length / size) },
    (_, index) => items.slice(index * size, (index + 1) * size),
  );
}
