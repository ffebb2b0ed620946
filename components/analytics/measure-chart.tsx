import type { Series } from "@/components/charts/series";
import { TimeChart } from "@/components/charts/time-chart";
import { Card } from "@/components/ui/card";
import type { Analytics } from "@/lib/usage/schema";
import type { Group } from "./groups";
import { measureSeries } from "./measure-series";
import type { Measure } from "./measures";

interface Props {
  analytics: Analytics;
  measure: Measure;
  describe: (group: Group) => Series;
  className?: string;
}

export function MeasureChart({ analytics, measure, describe, className }: Props) {
  const title = `${measure.label} by ${analytics.bucket === "day" ? "day (UTC)" : analytics.bucket}`;
  return (
    <Card title={title} className={className}>
      <TimeChart
        label={title}
        series={measureSeries(analytics, measure, describe)}
        format={measure.format}
        bucket={analytics.bucket}
        stacked={measure.isAmount}
        whenMissing={measure.isAmount ? 0 : null}
      />
    </Card>
  );
}
