import { expect, test } from "vitest";
import { analysisInput, rate, variant } from "@/test/fixtures/analysis-input";
import { analyze } from "../verdict/analyze";
import { unitsNeeded } from "./units-needed";

const plan = {
  baseline: 0.7,
  better: "higher",
  margin: 0.05,
  weights: [50, 50],
  plannedUnits: 1000,
  callsPerUnit: 1,
  measuredShare: 1,
};

test.each([[[0.5, 0.5]], [[0.9, 0.1]], [[0.5, 0.25, 0.25]]])(
  "at %j the safeguard passes with the units planned, and not with half",
  (weights) => {
    const stateAt = (total) => {
      const variants = weights.map((weight, index) => {
        const units = Math.round(total * weight);
        return variant(`v${index}`, { weight, units, sums: { thumbs_up: rate(units, 0.7) } });
      });
      return analyze(analysisInput(variants)).comparisons.findLast(({ metric }) => metric === "thumbs_up")
        .safeguard;
    };
    const units = unitsNeeded({ ...plan, weights });
    expect([stateAt(units / 2), stateAt(units)]).toEqual(["open", "passed"]);
  },
);

test("rating a tenth of the calls takes ten times the units, and fewer when units call often", () => {
  const sparse = unitsNeeded({ ...plan, measuredShare: 0.1 });
  expect(sparse / unitsNeeded(plan)).toBeCloseTo(10, 2);
  expect(unitsNeeded({ ...plan, measuredShare: 0.1, callsPerUnit: 10 })).toBeLessThan(sparse / 6);
});

test.each([
  { measuredShare: 0 },
  { callsPerUnit: 0 },
  { margin: 0 },
  { margin: NaN },
  { weights: [1] },
  { weights: [1, 0] },
  { weights: [1, NaN] },
])("there is no answer for %j", (change) => {
  expect(unitsNeeded({ ...plan, ...change })).toBeNull();
});
