import type { Range } from "@/lib/totals/schema";
import { windowOf } from "@/lib/totals/window";

export const RANGE_LABELS: Record<Range, string> = {
  "1h": "Last hour",
  "24h": "Last 24 hours",
  "7d": "Last 7 days",
  "30d": "Last 30 days",
  "90d": "Last 90 days",
  "365d": "Last 365 days",
};

const SHORT_RANGES = ["1h", "24h", "7d"] as const;

/**
 * The shortest range that holds every call, up to 30 days, so that a new install's traffic is not one bar.
 * No call is older than the oldest key, and revoked keys stay listed.
 */
export function defaultRange(keys: readonly { created_at: string }[], nowMs: number): Range {
  const holdsEveryCall = (range: Range) => {
    const { from } = windowOf(range, nowMs);
    return keys.every((key) => new Date(key.created_at) >= from);
  };
  return SHORT_RANGES.find(holdsEveryCall) ?? "30d";
}
