import { expect, test } from "vitest";
import { measureSeries } from "./measure-series";
import { MEASURES } from "./measures";

const [FIRST, MIDDLE, LAST, END] = [1, 2, 3, 4].map((day) => `2027-03-0${day}T00:00:00.000Z`);

/** A group given as null has no series of its own. */
function seriesOf(measure, total, groups) {
  const analytics = {
    from: FIRST,
    to: END,
    bucket: "day",
    totals: total,
    series: [{ time: MIDDLE, ...total }],
    groups: groups.map((figures) => ({ series: figures && [{ time: MIDDLE, ...figures }] })),
  };
  return measureSeries(analytics, measure, () => ({ name: "group" })).map(({ name, points }) => [
    name,
    Object.fromEntries(points.map(({ time, value }) => [time, value])),
  ]);
}

test("stacked amounts span the range and reach the total", () => {
  expect(seriesOf(MEASURES.cost, { total_cost: 0.3 }, [{ total_cost: 0.1 }, null])).toEqual([
    ["group", { [FIRST]: 0, [MIDDLE]: 0.1, [LAST]: 0 }],
    ["All others", { [FIRST]: 0, [MIDDLE]: 0.2, [LAST]: 0 }],
  ]);
});

test("an average has gaps, and no remainder", () => {
  expect(seriesOf(MEASURES.latency, { avg_latency_ms: 9 }, [{ avg_latency_ms: 5 }, null])).toEqual([
    ["group", { [FIRST]: null, [MIDDLE]: 5, [LAST]: null }],
  ]);
});

test("an unknown cost is never drawn as 0", () => {
  expect(seriesOf(MEASURES.cost, { total_cost: null }, [{ total_cost: null }])).toEqual([
    ["group", { [MIDDLE]: null }],
  ]);
});
