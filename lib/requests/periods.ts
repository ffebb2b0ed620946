// The totals say how many calls match a filter in each period. So a list needs no count of rows, and reads only the
// periods that its page lies in, however long ago those were.
import type { Scope } from "@/lib/services/services";
import { foldTotals } from "@/lib/totals/fold";
import { type Grain, GRAIN_MS } from "@/lib/totals/schema";
import { usageWhere } from "@/lib/totals/usage-totals";
import type { Window } from "@/lib/totals/window";
import type { Paging } from "@/lib/values/fields";
import { sumOf } from "@/lib/values/sum-of";
import { removedUpTo } from "./removed-rows";
import { countRows, listRequestRows, type RowFilter } from "./rows";
import type { RequestPage, RequestRow } from "./schema";

/** `countedAs` are the purposes under which the totals have these calls, if they are not the filter's `purpose`. */
type Filter = RowFilter & { window: Window; countedAs?: string[] };

interface Period {
  from: Date;
  to: Date;
  calls: number;
}

const endOf = (grain: Grain, time: Date) =>
  new Date((Math.floor(time.getTime() / GRAIN_MS[grain]) + 1) * GRAIN_MS[grain]);

async function fromTotals(org: Scope, filter: Filter, window: Window): Promise<Period[]> {
  const counted = filter.success === undefined ? "calls" : filter.success ? "calls - errors" : "errors";
  const where = usageWhere(org.id, window, { ...filter, purposes: filter.countedAs });
  const rows = await org.services.sql.query<Omit<Period, "to">>(
    `SELECT period_start AS from, sum(${counted}) AS calls FROM splitlane.usage_totals WHERE ${where} GROUP BY 1 ORDER BY 1 DESC`,
    where.values,
  );
  return rows.map((row) => ({ ...row, to: endOf(window.grain, row.from) }));
}

/**
 * Newest first. The totals still count the calls that retention has removed. So up to the end of the period that holds the
 * newest of those, the rows themselves are counted.
 */
async function keptPeriods(org: Scope, filter: Filter): Promise<Period[]> {
  const { window } = filter;
  await foldTotals(org.services.sql, org.id);
  const removed = await removedUpTo(org);
  if (!removed || removed < window.from) return fromTotals(org, filter, window);

  // Counting rows is slow, so that period is an hour where it can be. Old hourly totals are not kept by key or team.
  const grain = window.grain === "day" && !(filter.key_id ?? filter.team_id) ? "hour" : window.grain;
  const reached = { grain, from: window.from, to: endOf(grain, removed) };
  const whole = { ...window, from: endOf(window.grain, removed) };
  return [
    ...(await fromTotals(org, filter, whole)),
    ...(await fromTotals(org, filter, { grain, from: reached.to, to: whole.from })),
    { ...reached, calls: await countRows(org, { ...filter, window: reached }) },
  ];
}

/** The periods that a page lies in, each with its own part of the page. Those that touch are joined. */
export function stretchesOf(
  periods: Period[],
  { limit, offset }: Paging,
): (Omit<Period, "calls"> & Paging)[] {
  const stretches: ReturnType<typeof stretchesOf> = [];
  let newer = 0;
  for (const { from, to, calls } of periods) {
    const skipped = Math.max(0, offset - newer);
    const taken = Math.min(calls, offset + limit - newer) - skipped;
    newer += calls;
    if (taken <= 0) continue;
    const last = stretches.at(-1);
    if (last?.from.getTime() === to.getTime()) Object.assign(last, { from, limit: last.limit + taken });
    else stretches.push({ from, to, offset: skipped, limit: taken });
  }
  return stretches;
}

/** Newest first. The filter must be one that the totals can answer, which a search is not. */
export async function listByPeriods(org: Scope, filter: Filter, paging: Paging): Promise<RequestPage> {
  const periods = await keptPeriods(org, filter);
  const data: RequestRow[] = [];
  for (const stretch of stretchesOf(periods, paging))
    data.push(...(await listRequestRows(org, { ...filter, window: stretch }, stretch)));
  return { data, total: sumOf(periods, ({ calls }) => calls) };
}
