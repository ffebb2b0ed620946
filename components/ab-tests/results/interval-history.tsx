import { useTestReport } from "@/components/ab-tests/use-test-report";
import { TimeChart, type TimeSeries } from "@/components/charts/time-chart";
import { type Bucket, DURATION_MS } from "@/components/format/dates";
import { QueryView } from "@/components/ui/query-view";
import type { Comparison, HistoryPoint } from "@/lib/analysis/schema";
import type { AbTest } from "@/lib/stored-tests/schema";
import { changeFormat, effectOf, limitOf } from "./effects";

/** How finely the axis is labelled. */
function bucketFor(history: HistoryPoint[]): Bucket {
  const spanMs = Date.parse(history.at(-1)?.time ?? "") - Date.parse(history[0]?.time ?? "");
  return (["minute", "hour"] as const).find((bucket) => spanMs <= 300 * DURATION_MS[bucket]) ?? "day";
}

/** `comparisons` are one metric's, for each challenger. */
export function IntervalHistory({ test, comparisons }: { test: AbTest; comparisons: Comparison[] }) {
  const query = useTestReport<HistoryPoint[]>(test, "history");
  const [first] = comparisons;
  if (!first) return null;
  const limit = limitOf(first);

  function seriesOf(history: HistoryPoint[], comparison: Comparison): TimeSeries {
    const { variant, metric } = comparison;
    const points = history.flatMap(({ time, comparisons: stored }) => {
      const bounds = stored.find((each) => each.variant === variant && each.metric === metric);
      const effect = bounds && effectOf(comparison, bounds);
      return effect?.range ? { ...effect, time } : [];
    });
    return { name: variant, variantIndex: test.variants.findIndex(({ name }) => name === variant), points };
  }

  return (
    <QueryView query={query}>
      {(history) => (
        <TimeChart
          label={`History of the interval for ${first.label}`}
          bucket={bucketFor(history)}
          height={140}
          whenMissing="skip"
          format={changeFormat(first)}
          references={[
            { value: 0, label: "" },
            ...(limit === null ? [] : [{ value: limit, label: "Margin" }]),
          ]}
          series={comparisons.map((comparison) => seriesOf(history, comparison))}
        />
      )}
    </QueryView>
  );
}
