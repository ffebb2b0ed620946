import { NIL } from "uuid";
import type { Scope } from "@/lib/services/services";
import { foldTotals } from "@/lib/totals/fold";
import { addUsage, figuresOf, USAGE_SUMS, type UsageSums, usageWhere } from "@/lib/totals/usage-totals";
import { type Window, windowOf } from "@/lib/totals/window";
import { countFailedByModel, readFallbacks } from "./fallbacks";
import type { Analytics, AnalyticsQuery, Grouping } from "./schema";

const CHARTED_GROUPS = 6;

/** `names` is the table that gives an id its name. */
const GROUPS: Record<Grouping, { column: string; names?: string; byKey?: true }> = {
  model: { column: "model" },
  variant: { column: "variant_name" },
  test: { column: "test_id", names: "ab_tests" },
  key: { column: "key_id", names: "keys", byKey: true },
  team: { column: "team_id", names: "teams", byKey: true },
};

type Timed = UsageSums & { time: Date };

const pointOf = (row: Timed) => ({ ...figuresOf(row), time: row.time.toISOString() });

type Group = UsageSums & { id: string; name: string | null; failed_over: number; group_count: number };

async function readGroups(
  org: Scope,
  window: Window,
  query: AnalyticsQuery,
): Promise<{ groups: Group[]; group_count: number }> {
  const { column, names, byKey } = GROUPS[query.group_by];
  const where = usageWhere(org.id, window, query, byKey);
  const name = names
    ? `(SELECT n.name FROM splitlane.${names} n WHERE n.id = page.id AND n.organization_id = $1)`
    : "id";
  const order = "ORDER BY cost_nanos DESC, calls DESC, id";
  const groups = await org.services.sql.query<Group>(
    `SELECT *, ${name} AS name FROM (
       SELECT ${column} AS id, ${USAGE_SUMS}, coalesce(sum(calls) FILTER (WHERE failed_model <> ''), 0) AS failed_over,
         count(*) OVER () AS group_count FROM splitlane.usage_totals WHERE ${where}
       GROUP BY 1 ${order} LIMIT ${where.param(query.limit ?? null)} OFFSET ${where.param(query.offset)}
     ) page ${order}`,
    where.values,
  );
  if (groups.length > 0 || query.offset === 0) return { groups, group_count: groups[0]?.group_count ?? 0 };
  // A page past the end has no row to carry the count.
  return { ...(await readGroups(org, window, { ...query, limit: 1, offset: 0 })), groups: [] };
}

export async function readAnalytics(org: Scope, query: AnalyticsQuery): Promise<Analytics> {
  const { sql, clock } = org.services;
  const window = windowOf(query.range, clock.now().getTime());
  const { column, byKey } = GROUPS[query.group_by];
  await foldTotals(sql, org.id);

  const all = usageWhere(org.id, window, query);
  const series = await sql.query<Timed>(
    `SELECT period_start AS time, ${USAGE_SUMS} FROM splitlane.usage_totals WHERE ${all} GROUP BY 1 ORDER BY 1`,
    all.values,
  );

  const { groups, group_count } = await readGroups(org, window, query);
  const charted = groups.slice(0, Math.max(0, CHARTED_GROUPS - query.offset)).map(({ id }) => id);
  const grouped = usageWhere(org.id, window, query, byKey).and(`${column} = ANY (?)`, charted);
  const points = await sql.query<Timed & { id: string }>(
    `SELECT ${column} AS id, period_start AS time, ${USAGE_SUMS} FROM splitlane.usage_totals WHERE ${grouped} GROUP BY 1, 2 ORDER BY 2`,
    grouped.values,
  );

  const own = usageWhere(org.id, window, { ...query, purposes: ["shadow", "judge"] });
  const byPurpose = await sql.query<UsageSums & { purpose: string }>(
    `SELECT purpose, ${USAGE_SUMS} FROM splitlane.usage_totals WHERE ${own} GROUP BY 1`,
    own.values,
  );
  const totalsOf = (purpose: string) =>
    figuresOf(addUsage(byPurpose.filter((row) => row.purpose === purpose)));

  const failedByModel = query.group_by === "model" ? await countFailedByModel(org, window, query) : null;

  return {
    fallbacks: await readFallbacks(org, window, query),
    test_calls: { shadow: totalsOf("shadow"), judge: totalsOf("judge") },
    from: window.from.toISOString(),
    to: window.to.toISOString(),
    bucket: window.grain,
    totals: figuresOf(addUsage(series)),
    series: series.map(pointOf),
    group_count,
    groups: groups.map((group) => ({
      ...figuresOf(group),
      id: group.id === "" || group.id === NIL ? null : group.id,
      name: group.name || null,
      failed_over: failedByModel ? (failedByModel.get(group.id) ?? 0) : group.failed_over,
      series: charted.includes(group.id) ? points.filter(({ id }) => id === group.id).map(pointOf) : null,
    })),
  };
}
