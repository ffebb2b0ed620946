import { analyzeTests } from "@/lib/analysis/analyze-tests";
import { listByPeriods } from "@/lib/requests/periods";
import type { RequestPage } from "@/lib/requests/schema";
import type { Scope } from "@/lib/services/services";
import { presentOne, presentTest, readNeighbours } from "@/lib/stored-tests/neighbours";
import { findTests, type TestRow } from "@/lib/stored-tests/rows";
import { averagesOf, roundedRatio } from "@/lib/totals/averages";
import { readVariantTotals, type VariantTotal } from "@/lib/totals/variant-totals";
import { windowOf } from "@/lib/totals/window";
import { alarmsOf, NO_ALARMS, readAlarms } from "./alarms";
import type { ListedTest, ResultsQuery, TestWithRollup, VariantRollup } from "./report-schema";
import { RESULT_PURPOSES, resultRowsOf } from "./result-rows";
import { recentRolloutCalls } from "./rollout-calls";

const rollupOf = (total: VariantTotal): VariantRollup => ({
  variant_name: total.variant_name,
  request_count: total.calls,
  requests: total.calls,
  ...averagesOf(total),
  total_tokens: total.tokens,
  error_count: total.errors,
  success_rate: roundedRatio(total.calls - total.errors, total.calls, 4),
  units: total.unkeyed ? null : total.units,
});

export async function testWithRollup(org: Scope, test: TestRow): Promise<TestWithRollup> {
  const totals = await readVariantTotals(org, test.id);
  const rollups = (unkeyed: boolean) =>
    test.variants.flatMap(({ name }) =>
      totals.filter((total) => total.variant_name === name && total.unkeyed === unkeyed).map(rollupOf),
    );
  return {
    ...(await presentOne(org.services.prisma, test)),
    ...(await alarmsOf(org, test)),
    metrics: rollups(false),
    unkeyed_metrics: rollups(true),
    results_recorded: totals.length > 0,
  };
}

export const listTests = async (org: Scope): Promise<ListedTest[]> =>
  withVerdicts(org, await findTests(org.services.prisma, org.id));

export async function withVerdicts(org: Scope, tests: TestRow[]): Promise<ListedTest[]> {
  const analyses = await analyzeTests(org, tests);
  const around = await readNeighbours(org.services.prisma, org.id, tests);
  const alarms = await readAlarms(org, analyses);
  const rolloutCalls = await recentRolloutCalls(org, tests);
  return analyses.map(({ test, analysis, results }) => {
    const { status, variant, summary } = analysis.verdict;
    return {
      ...presentTest(test, around),
      ...(alarms.get(test.id) ?? NO_ALARMS),
      rollout_calls_24h: rolloutCalls.get(test.id) ?? null,
      request_count: results,
      verdict: test.status === "draft" ? null : { status, variant, summary },
    };
  });
}

export async function listResults(
  org: Scope,
  test: TestRow,
  { variant, success, ...paging }: ResultsQuery,
): Promise<RequestPage> {
  // Every day up to the end of today.
  const window = { ...windowOf("365d", org.services.clock.now().getTime()), from: new Date(0) };
  const source = await resultRowsOf(org, test, variant);
  return listByPeriods(
    org,
    { test_id: test.id, variant, success, source, window, countedAs: RESULT_PURPOSES },
    paging,
  );
}
