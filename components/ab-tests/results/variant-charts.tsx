import { useTestReport } from "@/components/ab-tests/use-test-report";
import { BarChart } from "@/components/charts/bar-chart";
import { TimeChart } from "@/components/charts/time-chart";
import {
  formatCount,
  formatDollars,
  formatMs,
  formatPercent,
  type Formatter,
  plural,
} from "@/components/format/numbers";
import { Card } from "@/components/ui/card";
import { QueryView } from "@/components/ui/query-view";
import type { TestWithRollup, Timeline, VariantRollup } from "@/lib/ab-tests/report-schema";
import { NO_LATENCY, NO_PRICE, sampleNote } from "@/components/format/samples";

interface Chart {
  title: string;
  key: "requests" | "avg_latency_ms" | "avg_cost" | "success_rate";
  format: Formatter;
  unknownReason?: string;
  note?: (rollup: VariantRollup) => string;
  max?: number;
}

const CHARTS: Chart[] = [
  { title: "Calls", key: "requests", format: formatCount },
  {
    title: "Average cost",
    key: "avg_cost",
    format: formatDollars,
    unknownReason: NO_PRICE,
    note: (row) => sampleNote(row.cost_samples, row, "priced"),
  },
  {
    title: "Average latency",
    key: "avg_latency_ms",
    format: formatMs,
    unknownReason: NO_LATENCY,
    note: (row) => sampleNote(row.latency_samples, row, "timed"),
  },
  {
    title: "Success rate",
    key: "success_rate",
    format: formatPercent,
    max: 1,
    note: (row) => plural(row.requests, "call"),
  },
];

export function VariantCharts({ test }: { test: TestWithRollup }) {
  const timeline = useTestReport<Timeline>(test, "timeline");
  if (test.metrics.length === 0) return null;
  const variants = test.variants.map(({ name }, variantIndex) => ({ name, variantIndex }));

  return (
    <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
      {CHARTS.map(({ title, key, note, unknownReason, ...look }) => {
        const whenMissing = key === "requests" ? 0 : null;
        const bars = variants.map((variant) => {
          const rollup = test.metrics.find(({ variant_name }) => variant_name === variant.name);
          return { ...variant, value: rollup ? rollup[key] : whenMissing, note: rollup && note?.(rollup) };
        });
        return (
          <Card key={key} title={title}>
            <BarChart label={`${title} by variant`} bars={bars} unknownReason={unknownReason} {...look} />
            <QueryView query={timeline}>
              {({ bucket, points }) => (
                <TimeChart
                  label={`${title} over time`}
                  bucket={bucket}
                  height={130}
                  hideLegend
                  whenMissing={whenMissing}
                  series={variants.map((variant) => ({
                    ...variant,
                    points: points
                      .filter(({ variant_name }) => variant_name === variant.name)
                      .map((point) => ({ time: point.time, value: point[key] })),
                  }))}
                  {...look}
                />
              )}
            </QueryView>
          </Card>
        );
      })}
    </div>
  );
}
