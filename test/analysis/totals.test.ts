import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { startCostTest } from "../support/audience";
import { useCluster } from "../support/cluster";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { hasPostgres, query } from "../support/postgres";
import { failWith } from "../support/streams";
import { inParallel } from "../support/wait";

// Each pair is a stored total and the same thing worked out from the raw rows.
const VALUES = `
  SELECT r.variant_name, r.unit_digest, v.metric, v.value FROM splitlane.requests r, LATERAL (VALUES
    ('cost', r.cost_nanos::numeric),
    ('latency', CASE WHEN r.success THEN r.latency_ms END), ('ttft', CASE WHEN r.success THEN r.ttft_ms END),
    ('error_rate', (NOT r.success OR r.fallback)::int), ('incomplete_rate', r.incomplete::int),
    ('thumbs_up', (SELECT value FROM splitlane.feedback f WHERE f.subject_id = r.id))) v (metric, value)
  WHERE r.unit_digest IS NOT NULL AND v.value IS NOT NULL
  UNION ALL SELECT u.variant_name, u.unit_digest, v.metric, v.value FROM (
    SELECT variant_name, unit_digest, count(*) AS calls, sum(cost_nanos) AS cost FROM splitlane.requests WHERE unit_digest IS NOT NULL GROUP BY 1, 2
  ) u, LATERAL (VALUES ('calls_per_unit', u.calls), ('cost_per_unit', u.cost),
    ('revenue', (SELECT value FROM splitlane.feedback f WHERE f.subject_id = u.unit_digest))) v (metric, value)
  WHERE v.value IS NOT NULL`;
const UNITS = `SELECT variant_name, unit_digest, metric, sum(value) AS y, count(*) AS m FROM (${VALUES}) v GROUP BY 1, 2, 3`;

const PAIRS = {
  "sums of each metric": [
    "SELECT variant_name, metric, n, sum_y, sum_m, sum_yy, sum_mm, sum_ym FROM splitlane.metric_sums",
    `SELECT variant_name, metric, count(*), sum(y), sum(m), sum(y * y), sum(m * m), sum(y * m) FROM (${UNITS}) u GROUP BY 1, 2`,
  ],
  "feedback times calls": [
    "SELECT variant_name, sum_y_calls FROM splitlane.metric_sums WHERE metric = 'thumbs_up'",
    `SELECT variant_name, sum(u.y * c.y) FROM (${UNITS}) u JOIN (${UNITS}) c USING (variant_name, unit_digest) WHERE u.metric = 'thumbs_up' AND c.metric = 'calls_per_unit' GROUP BY 1`,
  ],
  units: [
    `SELECT unit_digest, v.metric, v.y, v.m FROM splitlane.unit_totals u, splitlane.unit_metrics(u) v WHERE v.m > 0
     UNION ALL SELECT unit_digest, metric, y, m FROM splitlane.unit_feedback`,
    `SELECT unit_digest, metric, y, m FROM (${UNITS}) u`,
  ],
  variants: [
    "SELECT variant_name, unkeyed, calls, units, latency_samples, latency_ms, cost_samples, cost_nanos, tokens, errors, fallbacks, rated FROM splitlane.variant_totals",
    `SELECT variant_name, unit_digest IS NULL, count(*), count(DISTINCT unit_digest), count(latency_ms), sum(latency_ms), count(cost_nanos), sum(cost_nanos),
       sum(input_tokens + output_tokens), count(*) FILTER (WHERE NOT success), count(*) FILTER (WHERE fallback), count(f.value) FILTER (WHERE unit_digest IS NOT NULL)
     FROM splitlane.requests r LEFT JOIN splitlane.feedback f ON f.subject_id = r.id GROUP BY 1, 2`,
  ],
  latencies: [
    "SELECT variant_name, sum(calls) FROM splitlane.latency_buckets GROUP BY 1",
    "SELECT variant_name, count(*) FROM splitlane.requests WHERE success AND unit_digest IS NOT NULL GROUP BY 1",
  ],
  usage: [
    `SELECT grain::text, by_key, period_start, variant_name, model, sum(calls), sum(errors), sum(cost_nanos), sum(estimate_nanos), sum(input_tokens), sum(latency_ms)
     FROM splitlane.usage_totals GROUP BY 1, 2, 3, 4, 5`,
    `SELECT grain, by_key, date_trunc(grain, created_at, 'UTC'), variant_name, served_model, count(*), count(*) FILTER (WHERE NOT success), coalesce(sum(cost_nanos), 0),
       coalesce(sum(estimate_nanos), 0), coalesce(sum(input_tokens), 0), sum(latency_ms)
     FROM splitlane.requests, unnest('{minute,hour,day}'::text[]) grain, unnest('{t,f}'::bool[]) by_key GROUP BY 1, 2, 3, 4, 5`,
  ],
};

describe.skipIf(!hasPostgres)("after concurrent calls, feedback and reads on three processes", () => {
  const cluster = useCluster();

  test("every stored total equals a recomputation from the raw rows", async () => {
    const { org, provider } = cluster;
    await org.addModels(provider.url, "openai", {
      spare: { pricing: null },
      large: {},
      small: { fallbacks: ["spare"] },
    });
    await org.post("/metrics", { name: "revenue", kind: "amount", better: "higher", scope: "unit" });
    for (const model of ["large", "small"]) {
      provider.on(model, (call, response) => {
        const { seed } = call.body;
        return seed % 9 === 0
          ? failWith(500)(call, response)
          : respond(response, answerFor(call, { input: seed, text: seed % 11 ? "Hi" : "" }));
      });
    }
    const running = await startCostTest(org, {}, { streaming: "measure" });
    const key = await org.addKey();
    const apps = cluster.gateways.map(({ url }) => key.at(url));
    const seeds = fc.sample(fc.noBias(fc.nat(100_000)), { seed: 1, numRuns: 1500 });

    await inParallel(seeds.length, 24, async (index) => {
      const seed = seeds[index];
      const user = seed % 13 ? `user-${Math.floor(Math.sqrt(seed % 3000))}` : undefined;
      const { id } = await apps[index % 2].chat("large", { user, seed, stream: seed % 4 === 0 });
      const items = (turn) => [
        { metric: "thumbs_up", value: (seed + turn) % 3 > 0, request_id: id },
        { metric: "revenue", value: (seed % 1000) / 100 - turn, unit: user ?? "nobody" },
      ];
      if (seed % 2)
        expect(await Promise.all(apps.map((app, turn) => app.post("/feedback", items(turn))))).toMatchObject([
          { status: 200 },
          { status: 200 },
        ]);
      if (index % 100 === 0) await org.read(running, "analysis");
    });

    expect((await org.read(running, "results")).total).toBe(1500);
    for (const [name, [stored, recomputed]] of Object.entries(PAIRS)) {
      expect(await query(cluster.postgres.url, stored), name).not.toEqual([]);
      expect(
        await query(
          cluster.postgres.url,
          `((${stored}) EXCEPT ALL (${recomputed})) UNION ALL ((${recomputed}) EXCEPT ALL (${stored}))`,
        ),
        name,
      ).toEqual([]);
    }
  });
});
