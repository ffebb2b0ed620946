import { DURATION_MS, type Bucket, type Moment } from "@/components/format/dates";

export interface TimePoint {
  time: Moment;
  value: number | null;
  /** An interval, drawn as a band around the line. */
  range?: [low: number, high: number];
}

export interface TimeRow {
  timeMs: number;
  /** One for each series, in order. */
  points: Omit<TimePoint, "time">[];
}

/** What a bucket without a point means: 0 for a count, a gap for an average, and nothing for a running figure. */
export type WhenMissing = 0 | null | "skip";

const MAX_FILLED_BUCKETS = 2000;

/** One row a bucket, quiet buckets included, so that a pause in traffic keeps its width on the axis. */
export function timeRows(
  series: readonly (readonly TimePoint[])[],
  bucket: Bucket,
  whenMissing: WhenMissing,
): TimeRow[] {
  const byTime = series.map(
    (points) => new Map(points.map(({ time, ...point }) => [new Date(time).getTime(), point])),
  );
  const times = new Set(byTime.flatMap((points) => [...points.keys()]));

  const stepMs = DURATION_MS[bucket];
  const firstMs = Math.min(...times);
  const lastMs = Math.max(...times);
  if (whenMissing !== "skip" && (lastMs - firstMs) / stepMs <= MAX_FILLED_BUCKETS) {
    for (let timeMs = firstMs; timeMs < lastMs; timeMs += stepMs) times.add(timeMs);
  }

  return [...times]
    .sort((a, b) => a - b)
    .map((timeMs) => ({
      timeMs,
      points: byTime.map((points) => points.get(timeMs) ?? { value: whenMissing === 0 ? 0 : null }),
    }));
}
