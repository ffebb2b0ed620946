import { NIL } from "uuid";
import type { Scope } from "@/lib/services/services";
import type { UsageFilter } from "@/lib/totals/schema";
import { usageWhere } from "@/lib/totals/usage-totals";
import type { Window } from "@/lib/totals/window";
import { type Analytics, MOST_FALLBACKS } from "./schema";

/** A filter on a model matches the one that failed as well as its fallback. */
export function readFallbacks(org: Scope, window: Window, { model, ...filter }: UsageFilter) {
  const where = usageWhere(org.id, window, filter).and(
    "lower(?) IN (lower(failed_model), lower(model))",
    model,
  );
  return org.services.sql.query<Analytics["fallbacks"][number]>(
    `SELECT failed_model AS model, model AS fallback_model, coalesce(nullif(test_id, '${NIL}'), nullif(rollout_id, '${NIL}')) AS test_id,
       nullif(variant_name, '') AS variant_name, sum(calls) AS calls, sum(errors) AS errors
     FROM splitlane.usage_totals t WHERE ${where} AND failed_model <> ''
     GROUP BY t.failed_model, t.model, t.test_id, t.rollout_id, t.variant_name ORDER BY 5 DESC, 1, 2, 3, 4 LIMIT ${MOST_FALLBACKS}`,
    where.values,
  );
}

/** For each model, the calls that it failed and that went on to a fallback. They are in the totals of that fallback. */
export async function countFailedByModel(org: Scope, window: Window, filter: UsageFilter) {
  const where = usageWhere(org.id, window, { ...filter, model: undefined });
  const rows = await org.services.sql.query<{ id: string; calls: number }>(
    `SELECT failed_model AS id, sum(calls) AS calls FROM splitlane.usage_totals WHERE ${where} AND failed_model <> '' GROUP BY 1`,
    where.values,
  );
  return new Map(rows.map(({ id, calls }) => [id, calls]));
}
