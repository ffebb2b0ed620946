import type { Series } from "@/components/charts/series";
import type { TimeSeries } from "@/components/charts/time-chart";
import { GRAIN_MS } from "@/lib/totals/schema";
import type { Analytics } from "@/lib/usage/schema";
import type { Group } from "./groups";
import type { Measure } from "./measures";

type Points = Analytics["series"];

/** What the groups with no series of their own add up to, so that the stacked bars reach the total. */
function remainder(totals: Points, charted: Points[], measure: Measure): TimeSeries["points"] {
  const chartedSums = new Map<string, number>();
  for (const point of charted.flat()) {
    chartedSums.set(point.time, (chartedSums.get(point.time) ?? 0) + (measure.value(point) ?? 0));
  }
  return totals.map((point) => {
    const total = measure.value(point);
    if (total === null) return { time: point.time, value: null };
    // Rounded to the nanodollar, or the subtraction would leave binary dust in place of 0.
    const rest = total - (chartedSums.get(point.time) ?? 0);
    return { time: point.time, value: Number(rest.toFixed(9)) };
  });
}

/** Adds the range's first and last period, so that the axis spans the range however few periods had calls. */
function spanRange(series: TimeSeries, { from, to, bucket }: Analytics, measure: Measure): TimeSeries {
  const last = new Date(Date.parse(to) - GRAIN_MS[bucket]).toISOString();
  const missingEnds = [from, last].filter((time) => !series.points.some((point) => point.time === time));
  const ends = missingEnds.map((time) => ({ time, value: measure.isAmount ? 0 : null }));
  return { ...series, points: [...series.points, ...ends] };
}

export function measureSeries(
  analytics: Analytics,
  measure: Measure,
  describe: (group: Group) => Series,
): TimeSeries[] {
  const charted = analytics.groups.flatMap((group) => (group.series ? { group, points: group.series } : []));
  const series: TimeSeries[] = charted.map(({ group, points }) => ({
    ...describe(group),
    points: points.map((point) => ({ time: point.time, value: measure.value(point) })),
  }));

  if (measure.isAmount && charted.length < analytics.groups.length) {
    const chartedPoints = charted.map(({ points }) => points);
    const points = remainder(analytics.series, chartedPoints, measure);
    series.push({ name: "All others", color: "var(--color-line-strong)", points });
  }
  // With nothing known, the ends would draw an axis of zeros under a figure that is unknown.
  if (measure.value(analytics.totals) === null) return series;
  return series.map((one) => spanRange(one, analytics, measure));
}
