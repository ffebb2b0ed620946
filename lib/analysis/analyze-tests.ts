import type { TestRow } from "@/lib/ab-tests/rows";
import type { Variant } from "@/lib/ab-tests/schema";
import { toDollars } from "@/lib/billing/money";
import { found } from "@/lib/http/api-error";
import { runtime } from "@/lib/runtime";
import { sumOf } from "@/lib/totals/variant-totals";
import type { Analysis, Sums, VariantTotals } from "./analysis";
import { type Evidence, readEvidence, type StoredSums } from "./evidence";
import { metricDefinitions } from "./metric-store";
import type { MetricDefinition } from "./metrics";
import { paceOf } from "./pace";
import { analyze } from "./verdict/analyze";

function sumsOf(metric: MetricDefinition, stored: StoredSums[]): Sums | null {
  const own = stored.find((row) => row.metric === metric.name);
  const calls = stored.find((row) => row.metric === "calls_per_unit");
  if (metric.missing === "zero" && calls) {
    // Every unit has a value, and M is its calls or 1, whether or not anything was reported.
    const [sumY, sumYY] = [own?.sum_y ?? 0, own?.sum_yy ?? 0];
    return metric.scope === "unit"
      ? { n: calls.n, sumY, sumYY, sumM: calls.n, sumMM: calls.n, sumYM: sumY }
      : { n: calls.n, sumY, sumYY, sumM: calls.sum_y, sumMM: calls.sum_yy, sumYM: own?.sum_y_calls ?? 0 };
  }
  if (!own) return null;
  const scaled = (value: number) => (metric.displayUnit === "usd" ? toDollars(value) : value);
  return {
    n: own.n,
    sumY: scaled(own.sum_y),
    sumYY: scaled(scaled(own.sum_yy)),
    sumM: own.sum_m,
    sumMM: own.sum_mm,
    sumYM: scaled(own.sum_ym),
  };
}

function variantTotals(
  { name, weight }: Variant,
  evidence: Evidence,
  metrics: MetricDefinition[],
): VariantTotals {
  const isOwn = (row: { variant_name: string }) => row.variant_name === name;
  const total = evidence.variants.find((row) => isOwn(row) && !row.unkeyed);
  const percentiles = evidence.percentiles.find(isOwn);
  const stored = evidence.sums.filter(isOwn);
  const sums = new Map<string, Sums>();
  for (const metric of metrics) {
    const own = sumsOf(metric, stored);
    if (own) sums.set(metric.name, own);
  }
  return {
    name,
    weight,
    units: total?.units ?? 0,
    requests: total?.calls ?? 0,
    priced: total?.cost_samples ?? 0,
    rated: total?.rated ?? 0,
    aborted: total?.aborted ?? 0,
    fallbacks: total?.fallbacks ?? 0,
    largestUnitRequests: total?.largest_unit_calls ?? 0,
    p50LatencyMs: percentiles?.p50 ?? null,
    p95LatencyMs: percentiles?.p95 ?? null,
    sums,
  };
}

export interface AnalyzedTest {
  test: TestRow;
  analysis: Analysis;
  /** Unkeyed ones included. */
  results: number;
}

/** A test that has been deleted meanwhile is left out. */
export async function analyzeTests(orgId: string, tests: TestRow[]): Promise<AnalyzedTest[]> {
  const definitions = await metricDefinitions(runtime().prisma, orgId);
  const evidences = await readEvidence(
    orgId,
    tests.map(({ id }) => id),
  );
  return tests.flatMap((test) => {
    const evidence = evidences.find(({ test_id }) => test_id === test.id);
    if (!evidence) return [];
    const used = new Set([test.goal, ...test.goal.safeguards, ...evidence.sums].map(({ metric }) => metric));
    const metrics = definitions.filter(({ name, id }) => id === null || used.has(name));
    const analysis = analyze({
      goal: test.goal,
      metrics,
      variants: test.variants.map((variant) => variantTotals(variant, evidence, metrics)),
      ...paceOf(test, evidence, Date.now()),
    });
    return { test, analysis, results: sumOf(evidence.variants, ({ calls }) => calls) };
  });
}

export const analyzeTest = async (test: TestRow): Promise<Analysis> =>
  found((await analyzeTests(test.organization_id, [test]))[0], "A/B test").analysis;
