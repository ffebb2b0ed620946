import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import { foldTotals } from "@/lib/totals/fold";
import { MINUTES_KEPT_HOURS } from "@/lib/totals/prune";
import { type Grain, GRAIN_MS } from "@/lib/totals/schema";
import { figuresOf, USAGE_SUMS, type UsageSums, usageWhere } from "@/lib/totals/usage-totals";
import type { Timeline } from "./report-schema";
import { RESULT_PURPOSES } from "./result-rows";

/** The finest grain that is still stored and gives a chart of at most a few hundred points. */
function grainFor(start: number, end: number, now: number): Grain {
  if (end - start <= 3 * GRAIN_MS.hour && now - start < MINUTES_KEPT_HOURS * GRAIN_MS.hour) return "minute";
  return end - start <= 14 * GRAIN_MS.day ? "hour" : "day";
}

/** Keyed results over time, by variant. */
export async function readTimeline(org: Scope, test: TestRow): Promise<Timeline> {
  const { sql, clock } = org.services;
  const now = clock.now().getTime();
  const start = (test.started_at ?? test.created_at).getTime();
  const end = test.completed_at?.getTime() ?? now;
  const grain = grainFor(start, end, now);
  const window = { grain, from: new Date(start - 2 * GRAIN_MS[grain]), to: new Date(end + GRAIN_MS[grain]) };

  await foldTotals(sql, test.organization_id);
  const where = usageWhere(test.organization_id, window, {
    test_id: test.id,
    purposes: RESULT_PURPOSES,
  });
  const rows = await sql.query<UsageSums & { time: Date; variant_name: string }>(
    `SELECT period_start AS time, variant_name, ${USAGE_SUMS} FROM splitlane.usage_totals
     WHERE ${where} AND NOT unkeyed GROUP BY 1, 2 ORDER BY 1, 2`,
    where.values,
  );
  const points = rows.map((row) => ({
    ...figuresOf(row),
    time: row.time.toISOString(),
    variant_name: row.variant_name,
  }));
  return { bucket: grain, points };
}
