// A test's calls, and the units of a live test.
import { divisorOf, type MetricDefinition } from "@/lib/metrics/definition";
import { SCORED_METRICS } from "@/lib/metrics/scored";
import { derivedFields, type StoredRequest } from "@/lib/requests/rows";
import { RequestRow } from "@/lib/requests/schema";
import type { TestRow } from "@/lib/stored-tests/rows";
import { resultRows } from "../result-rows";
import { type Cursored, Dollars, type Table } from "./csv";

const dollars = (nanos: number | null) => (nanos === null ? null : new Dollars(nanos));

export function requestTable(
  test: TestRow,
  metrics: MetricDefinition[],
): Table<StoredRequest & Cursored & { feedback: [string, number][] | null }> {
  const columns = RequestRow.keyof().options;
  const rated = metrics
    .filter(({ feedback, scope }) => feedback && scope === "request")
    .map(({ name }) => name);
  return {
    header: [...columns, ...rated.map((name) => `feedback_${name}`)],
    pageSql: `
      SELECT r.*, r.id AS cursor, (
        SELECT json_agg(json_build_array(f.metric, f.value)) FROM splitlane.feedback f WHERE f.organization_id = $1 AND f.subject_id = r.id
      ) AS feedback
      FROM ${resultRows(test)} r WHERE r.organization_id = $1 AND r.test_id = $2 AND r.id > $3 ORDER BY r.id LIMIT $4`,
    cells(stored) {
      // Copying the whole row into one object would take as long as all the rest.
      const derived: Record<string, unknown> = derivedFields(stored);
      derived.cost = dollars(stored.cost_nanos);
      derived.estimated_cost = dollars(stored.estimate_nanos);
      const cells = columns.map((column) =>
        column in derived ? derived[column] : stored[column as keyof StoredRequest],
      );
      for (const name of rated) cells.push(stored.feedback?.find(([metric]) => metric === name)?.[1]);
      return cells;
    },
  };
}

/** Keeps scores apart from an organization's own metric of the same name. */
const SCORED = "scored:";

interface UnitRow extends Cursored {
  unit: string;
  variant_name: string;
  calls: number;
  totals: [metric: string, y: number, m: number][];
}

/** Y and M of each metric, as the analysis uses them. */
export function unitTable(metrics: MetricDefinition[]): Table<UnitRow> {
  const pair = (metric: MetricDefinition, { totals, calls }: UnitRow) => {
    const isScored = !metric.feedback && SCORED_METRICS.some(({ name }) => name === metric.name);
    const [, y = 0, counted = 0] =
      totals.find(([name]) => name === (isScored ? SCORED : "") + metric.name) ?? [];
    const m = { values: counted, calls, unit: 1 }[divisorOf(metric)];
    if (m === 0) return [null, 0];
    return [metric.displayUnit === "usd" ? new Dollars(y) : y, m];
  };
  return {
    header: [
      "unit",
      "unit_digest",
      "variant_name",
      "requests",
      ...metrics.flatMap(({ name }) => [`${name}_y`, `${name}_m`]),
    ],
    pageSql: `
      SELECT u.unit, u.unit_digest AS cursor, u.variant_name, u.calls, (
        SELECT json_agg(json_build_array(metric, y, m)) FROM (
          SELECT * FROM splitlane.unit_metrics(u) UNION ALL
          SELECT f.metric, f.y, f.m FROM splitlane.unit_feedback f WHERE f.test_id = u.test_id AND f.unit_digest = u.unit_digest UNION ALL
          SELECT '${SCORED}' || s.metric, s.x, s.k FROM splitlane.unit_scores s WHERE s.test_id = u.test_id AND s.unit_digest = u.unit_digest
        ) every_metric
      ) AS totals
      FROM splitlane.unit_totals u
      WHERE u.test_id = (SELECT id FROM splitlane.ab_tests WHERE organization_id = $1 AND id = $2) AND u.unit_digest > $3
      ORDER BY u.unit_digest LIMIT $4`,
    cells: (row) => [
      row.unit,
      row.cursor,
      row.variant_name,
      row.calls,
      ...metrics.flatMap((metric) => pair(metric, row)),
    ],
  };
}
