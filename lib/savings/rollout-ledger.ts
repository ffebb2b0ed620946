// What rollouts and their trials have cost. It reads daily totals, so it takes no longer with more calls.
import type { Analysis } from "@/lib/analysis/schema";
import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import { foldTotals } from "@/lib/totals/fold";
import { groupBy } from "@/lib/values/group-by";
import { lookupName } from "@/lib/values/lookup-name";
import { sumOf } from "@/lib/values/sum-of";
import { estimateSaving, type Saving } from "./saved-so-far";

interface Usage {
  test_id: string;
  part: "rollout" | "trial" | "result";
  variant_name: string;
  model: string;
  calls: number;
  unanswered: number;
  priced: number;
  usd: number;
  /** Charged for calls whose usage is unknown. */
  estimated_usd: number;
}

// A shadow test's copies are both its results and a part of its trial's cost.
const USAGE = `
  SELECT p.test_id, p.part, variant_name, model, sum(calls) AS calls, sum(unanswered) AS unanswered,
    sum(cost_samples) AS priced, sum(cost_nanos) / 1e9 AS usd, sum(estimate_nanos) / 1e9 AS estimated_usd
  FROM splitlane.usage_totals u, LATERAL (VALUES
    ('rollout', u.rollout_id, true),
    ('trial', u.test_id, purpose IN ('shadow', 'judge')),
    ('result', u.test_id, purpose IN ('traffic', 'shadow') AND NOT unkeyed)
  ) p (part, test_id, applies)
  WHERE organization_id = $1 AND grain = 'day' AND NOT by_key AND (u.rollout_id = ANY ($2) OR u.test_id = ANY ($2))
    AND p.applies AND p.test_id = ANY ($2)
  GROUP BY 1, 2, 3, 4`;

export interface RolloutAccount {
  test: TestRow;
  analysis: Analysis | null;
  served: number;
  errors: number;
  /** Null if it has served calls, and none had a cost. */
  costUsd: number | null;
  saving: Saving | null;
  /** What each test that led to it spent on copies and the judge, by its id. */
  trials: Map<string, number>;
}

const charged = (rows: Usage[]) => sumOf(rows, ({ usd, estimated_usd }) => usd + estimated_usd);

const pricedIn = (rows: Usage[]) => ({
  calls: sumOf(rows, ({ priced }) => priced),
  usd: sumOf(rows, ({ usd }) => usd),
});

function savingOf(
  test: TestRow,
  analysis: Analysis | null,
  served: Usage[],
  results: Usage[],
): Saving | null {
  const winner = test.variants.find(({ name }) => name === test.winner);
  const cost = analysis?.comparisons.find(
    ({ metric, variant }) => metric === "cost" && variant === test.winner,
  );
  if (!winner || !cost) return null;
  const isOwn = ({ model }: Usage) => lookupName(model) === lookupName(winner.model);
  const tested = results.filter(({ variant_name }) => variant_name === winner.name);
  const [all, own] = [pricedIn(tested), pricedIn(tested.filter(isOwn))];
  const ownShare = all.usd > 0 && own.calls > 0 ? own.usd / own.calls / (all.usd / all.calls) : 1;
  return estimateSaving({
    ...pricedIn(served.filter(isOwn)),
    cost,
    paired: test.kind === "shadow",
    ownShare,
  });
}

/** For each test: itself, its earlier periods, and the shadow test that it was promoted from. */
async function readLineages({ id, services }: Scope, tests: TestRow[]): Promise<string[][]> {
  // From the audit trail, which still links the periods after one of them has been deleted.
  const resplits = await services.prisma.auditEvent.findMany({
    where: { organization_id: id, subject_kind: "test", action: "resplit" },
    select: { test_id: true, details: true },
  });
  const previous = new Map(
    resplits.map(({ test_id, details }) => [(details as { next_test_id?: string }).next_test_id, test_id]),
  );
  return tests.map((test) => {
    const ids = test.promoted_from ? [test.promoted_from] : [];
    for (let at: string | null | undefined = test.id; at; at = previous.get(at)) ids.push(at);
    return ids;
  });
}

/** `tests` are completed ones with a winner. */
export async function readAccounts(org: Scope, tests: TestRow[]): Promise<RolloutAccount[]> {
  if (tests.length === 0) return [];
  const { prisma, sql } = org.services;
  await foldTotals(sql, org.id);
  const lineages = await readLineages(org, tests);
  const usage = groupBy(
    await sql.query<Usage>(USAGE, [org.id, lineages.flat()]),
    ({ part, test_id }) => `${part} ${test_id}`,
  );
  const rowsOf = (part: Usage["part"], id: string) => usage.get(`${part} ${id}`) ?? [];
  const finals = await prisma.finalAnalysis.findMany({
    where: { organization_id: org.id, test_id: { in: tests.map(({ id }) => id) } },
  });
  const analyses = new Map(finals.map(({ test_id, analysis }) => [test_id, analysis as Analysis]));

  return tests.map((test, index) => {
    const analysis = analyses.get(test.id) ?? null;
    const served = rowsOf("rollout", test.id);
    const isUnpriced = served.length > 0 && pricedIn(served).calls === 0 && charged(served) === 0;
    return {
      test,
      analysis,
      served: sumOf(served, ({ calls }) => calls),
      errors: sumOf(served, ({ unanswered }) => unanswered),
      costUsd: isUnpriced ? null : charged(served),
      saving: savingOf(test, analysis, served, rowsOf("result", test.id)),
      trials: new Map(lineages[index]?.map((id) => [id, charged(rowsOf("trial", id))])),
    };
  });
}
