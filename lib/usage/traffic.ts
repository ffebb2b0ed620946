import { firstIdAt } from "@/lib/call-rows/ids";
import type { Scope } from "@/lib/services/services";
import { foldTotals } from "@/lib/totals/fold";
import { GRAIN_MS } from "@/lib/totals/schema";
import type { TrafficProfile } from "./schema";

const SAMPLE_PAGES = 4;
const MAX_SAMPLE = 20_000;

/** Looks at a bounded number of the newest calls, so that its cost does not grow with traffic. */
export async function trafficProfile(org: Scope, model: string | null): Promise<TrafficProfile> {
  const { sql, clock } = org.services;
  const now = clock.now().getTime();
  await foldTotals(sql, org.id);
  const size = Math.min(MAX_SAMPLE, SAMPLE_PAGES * sql.pageRows);
  const [row] = await sql.query<Omit<TrafficProfile, "days" | "calls_per_day"> & { since: Date | null }>(
    `WITH recent AS MATERIALIZED (
       SELECT * FROM splitlane.requests WHERE organization_id = $1 AND id >= $2 ORDER BY id DESC LIMIT $3
     )
     SELECT count(*) AS calls, (SELECT count(*) < $3 FROM recent) AS complete, (SELECT min(created_at) FROM recent) AS since,
       count(DISTINCT key_id) AS keys, count(DISTINCT end_user) AS end_users,
       avg((end_user IS NOT NULL)::int) AS end_user_share, avg(streamed::int) AS streamed_share,
       avg((SELECT least(count(*), 1) FROM splitlane.feedback f WHERE f.organization_id = $1 AND f.subject_id = r.id)) AS rated_share,
       avg(input_tokens) AS avg_input_tokens, avg(output_tokens) AS avg_output_tokens,
       coalesce(array_agg(DISTINCT endpoint), '{}') AS endpoints
     FROM recent r
     WHERE purpose = 'traffic' AND endpoint <> '/v1/embeddings' AND ($4::text IS NULL OR lower(requested_model) = lower($4))`,
    [org.id, firstIdAt(new Date(now - 7 * GRAIN_MS.day)), size, model],
  );
  if (!row) throw new Error("An aggregate gave no row");
  const { since, ...profile } = row;
  const days = since ? (now - since.getTime()) / GRAIN_MS.day : 0;
  return { ...profile, days, calls_per_day: profile.calls > 1 && days > 0 ? profile.calls / days : null };
}
