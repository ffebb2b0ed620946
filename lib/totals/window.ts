import { type Grain, GRAIN_MS, type Range } from "./schema";

const RANGES: Record<Range, { grain: Grain; periods: number }> = {
  "1h": { grain: "minute", periods: 60 },
  "24h": { grain: "hour", periods: 24 },
  "7d": { grain: "day", periods: 7 },
  "30d": { grain: "day", periods: 30 },
  "90d": { grain: "day", periods: 90 },
  "365d": { grain: "day", periods: 365 },
};

export interface Window {
  grain: Grain;
  from: Date;
  to: Date;
}

/** Whole periods only, so that the stored totals and the raw rows agree on what is inside. */
export function windowOf(range: Range, now: number): Window {
  const { grain, periods } = RANGES[range];
  const span = GRAIN_MS[grain];
  const end = (Math.floor(now / span) + 1) * span;
  return { grain, from: new Date(end - periods * span), to: new Date(end) };
}
