import { firstIdAt } from "@/lib/call-rows/ids";
import { readProfiles } from "@/lib/catalog/profiles";
import { Conditions } from "@/lib/db/conditions";
import { TESTED_ENDPOINTS } from "@/lib/formats";
import type { Scope } from "@/lib/services/services";
import { type Targeted, targetOfTest } from "@/lib/stored-tests/matching";
import { foldTotals } from "@/lib/totals/fold";
import { GRAIN_MS } from "@/lib/totals/schema";
import { whereMatching } from "./audience-sql";
import { type CallKind, forecastCoverage, modelsInForecast } from "./forecast-coverage";
import type { TrafficForecast, TrafficProfile, TrafficQuery } from "./schema";

const SAMPLE_PAGES = 4;
const MAX_SAMPLE = 20_000;

/** `$1` to `$3` are the organization, the first id and the size of the sample. */
const recentWhere = (matching: Conditions) => `
  WITH recent AS MATERIALIZED (
    SELECT * FROM splitlane.requests WHERE organization_id = $1 AND id >= $2 ORDER BY id DESC LIMIT $3
  ), matching AS (
    SELECT * FROM recent WHERE ${matching}
  )
  SELECT count(*) AS calls, (SELECT count(*) < $3 FROM recent) AS complete, (SELECT min(created_at) FROM recent) AS since,
    count(DISTINCT key_id) AS keys, count(DISTINCT end_user) AS end_users,
    avg((end_user IS NOT NULL)::int) AS end_user_share, avg(streamed::int) AS streamed_share,
    avg((SELECT least(count(*), 1) FROM splitlane.feedback f WHERE f.organization_id = $1 AND f.subject_id = r.id)) AS rated_share,
    avg(input_tokens) AS avg_input_tokens, avg(output_tokens) AS avg_output_tokens,
    coalesce(array_agg(DISTINCT endpoint), '{}') AS endpoints,
    (SELECT coalesce(json_agg(kind), '[]') FROM (
      SELECT endpoint, requested_model, features, streamed, template_id, count(*) AS calls FROM matching GROUP BY 1, 2, 3, 4, 5
    ) kind) AS kinds
  FROM matching r`;

type RecentRow = Omit<TrafficProfile, "days" | "calls_per_day"> & { since: Date | null; kinds: CallKind[] };

/**
 * The calls that a test is about: a shadow test gets only those that its control serves.
 * Looks at a bounded number of the newest calls, so that its cost does not grow with traffic.
 */
export async function recentTraffic(
  org: Scope,
  test: Targeted,
): Promise<{ profile: TrafficProfile; kinds: CallKind[] }> {
  const { sql, clock } = org.services;
  const now = clock.now().getTime();
  await foldTotals(sql, org.id);
  const size = Math.min(MAX_SAMPLE, SAMPLE_PAGES * sql.pageRows);
  const firstId = firstIdAt(new Date(now - 7 * GRAIN_MS.day));
  const matching = new Conditions();
  for (const value of [org.id, firstId, size]) matching.param(value);
  whereMatching(
    matching.and("purpose = ?", "traffic").and("endpoint = ANY (?)", TESTED_ENDPOINTS),
    targetOfTest(test),
  );
  const [row] = await sql.query<RecentRow>(recentWhere(matching), matching.values);
  if (!row) throw new Error("An aggregate gave no row");
  const { since, kinds, ...figures } = row;
  const days = since ? (now - since.getTime()) / GRAIN_MS.day : 0;
  const calls_per_day = figures.calls > 1 && days > 0 ? figures.calls / days : null;
  return { profile: { ...figures, days, calls_per_day }, kinds };
}

/** For a test that is not saved yet, and is known only by its models. */
export async function forecastTraffic(org: Scope, query: TrafficQuery): Promise<TrafficForecast> {
  const { kind, model = null, variant_models, key_ids, team_ids, template_ids } = query;
  const variants = variant_models?.map((name) => ({ name, model: name })) ?? [];
  const { profile, kinds } = await recentTraffic(org, {
    model,
    kind,
    variants,
    audience: { key_ids, team_ids, template_ids },
    promoted_from: null,
  });
  if (!variant_models) return { ...profile, coverage: null, coverage_with_state: null };
  const profileOf = await readProfiles(org.services.prisma, org.id, modelsInForecast(kinds, { variants }));
  const coverage = (keep_state_hours: number) =>
    forecastCoverage(kinds, { kind, variants, streaming: "measure", keep_state_hours }, profileOf);
  return { ...profile, coverage: coverage(0), coverage_with_state: coverage(1) };
}
