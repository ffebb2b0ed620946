// The parts of the fold's SQL functions that name the measured metrics. They fill the `{{…}}` in this folder's files.
import type { MeasuredMetric } from "@/lib/metrics/built-in";

const list = (items: string[]) => items.join(", ");

// A unit's Y and M, on its row `u`.
const yOf = ({ storage }: MeasuredMetric) => `u.${storage.sum}::bigint`;
const mOf = ({ storage, scope }: MeasuredMetric) =>
  scope === "unit" ? `least(u.${storage.count}::bigint, 1)` : `u.${storage.count}::bigint`;

/** The sums that a variant keeps of a metric, in the order of the columns of `metric_sums`. */
function sumsOf(metric: MeasuredMetric): Record<string, string> {
  const [y, m] = [yOf(metric), mOf(metric)];
  // The square of an amount can pass 64 bits.
  const wideY = metric.kind === "amount" ? `${y}::numeric` : y;
  return {
    n: `count(nullif(${m}, 0))`,
    y: `sum(${y})`,
    m: `sum(${m})`,
    yy: `sum(${wideY} * ${y})`,
    mm: `sum(${m} * ${m})`,
    ym: `sum(${wideY} * ${m})`,
  };
}

const eachSum = (metric: MeasuredMetric, sqlOf: (alias: string, sum: string) => string) =>
  list(Object.entries(sumsOf(metric)).map(([part, sum]) => sqlOf(`${metric.name}_${part}`, sum)));

export function metricSql(metrics: readonly MeasuredMetric[]): Record<string, string> {
  // Each counter in `unit_totals`, and what a batch of calls adds to it.
  const counters = new Map(
    metrics.flatMap(({ name, storage }) => [
      [storage.sum, `coalesce(sum(${name}_value), 0)::bigint`],
      [storage.count, `count(${name}_value)`],
    ]),
  );
  const eachCounter = (sqlOf: (column: string, added: string) => string) =>
    list([...counters].map(([column, added]) => sqlOf(column, added)));
  const eachMetric = (sqlOf: (metric: MeasuredMetric) => string) => list(metrics.map(sqlOf));
  return {
    metric_value_fields: eachMetric(({ name }) => `${name}_value bigint`),
    metric_values: eachMetric(({ value }) => value),
    unit_counters: eachCounter((column) => column),
    unit_counters_of_batch: eachCounter((column, added) => `${added} AS ${column}`),
    unit_counters_raised: eachCounter((column) => `${column} = u.${column} + excluded.${column}`),
    metrics_of_unit: eachMetric(
      (metric) => `('${metric.name}', ${yOf(metric)}::numeric, ${mOf(metric)}::numeric)`,
    ),
    metric_sums_as_columns: eachMetric((metric) => eachSum(metric, (alias, sum) => `${sum} AS ${alias}`)),
    metric_sums_as_rows: eachMetric((metric) => `('${metric.name}', ${eachSum(metric, (alias) => alias)})`),
  };
}
