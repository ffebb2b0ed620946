import { describe, expect, test } from "vitest";
import { analysisInput, feedbackMetric, sumsOf, variant } from "@/test/fixtures/analysis-input";
import vectors from "@/test/fixtures/stats-vectors.json";
import { analyze } from "../verdict/analyze";
import { estimateDifference } from "./estimate";
import { multiplierAt, tuningFor } from "./multiplier";
import { checkSafeguard } from "./safeguard";
import { checkSampleRatio } from "./sample-ratio";

function expectClose(actual, expected) {
  expect(actual).toBeTypeOf("number");
  expect(Math.abs(actual - expected)).toBeLessThanOrEqual(1e-8 * Math.abs(expected));
}

describe.each(vectors.comparisons)("$id", ({ input, guarded }) => {
  const control = input.controlRows ? sumsOf(input.controlRows) : input.control;
  const challenger = input.challengerRows ? sumsOf(input.challengerRows) : input.challenger;

  test("the estimate matches", () => {
    expectClose(tuningFor(1000, ...input.weights), input.tuning);
    const estimate = estimateDifference(input.kind, control, challenger, input);
    [estimate.control, estimate.challenger].forEach((side, index) => {
      expectClose(side.mean, guarded.means[index]);
      expectClose(side.ownVariance, guarded.ownVariance[index]);
      expectClose(side.guardedVariance, guarded.guardedVariance[index]);
    });
    for (const field of ["multiplier", "difference", "standardError", "lower", "upper"]) {
      expectClose(estimate[field], guarded[field]);
    }
    expectClose(estimate.lift.lower, guarded.relativeFieller.lower);
    expectClose(estimate.lift.upper, guarded.relativeFieller.upper);
  });

  test("the analysis reports it", () => {
    const weights = input.alpha === 0.05 ? input.weights : [...input.weights, input.weights[1]];
    const variants = weights.map((weight, index) => {
      const sums = index === 0 ? control : challenger;
      return variant(`v${index}`, { weight, units: sums.n, sums: { y: sums } });
    });
    const metrics = [feedbackMetric("y", { kind: input.kind, better: "lower" })];
    const { comparisons, method } = analyze(analysisInput(variants, { goal: { metric: "y" }, metrics }));
    const [comparison] = comparisons;

    expect(method.alpha).toBe(input.alpha);
    expect(comparison.outcome).toBe(
      { collecting: null, undecided: "unclear", lower: "better" }[guarded.call],
    );
    expectClose(comparison.difference, guarded.difference);
    expectClose(comparison.lift, guarded.relativeFieller.lift);

    const { lower, upper, relativeFieller } = guarded;
    const bounds = { lower, upper, lift_lower: relativeFieller.lower, lift_upper: relativeFieller.upper };
    for (const [field, expected] of Object.entries(bounds)) {
      if (guarded.enoughUnits) expectClose(comparison[field], expected);
      else expect(comparison[field]).toBeNull();
    }
  });
});

test.each(vectors.comparisons.filter(({ guarded }) => guarded.margin))(
  "the safeguard of $id matches",
  ({ input, guarded }) => {
    const estimate = estimateDifference(input.kind, input.control, input.challenger, input);
    const metric = { kind: input.kind, better: input.margin > 0 ? "lower" : "higher" };
    const check = checkSafeguard(metric, Math.abs(input.margin), estimate);
    expectClose(check.standardError, guarded.margin.standardError);
    expectClose(check.worstCase, guarded.margin.worstCaseDifference);
    expect(check.state).toBe(guarded.margin.goodEnough ? "passed" : "open");
  },
);

test.each(vectors.srm)("the mismatch p-value of $id matches", ({ input, scipy }) => {
  const variants = input.units.map((units, index) => ({ units, planned_share: input.weights[index] }));
  expectClose(checkSampleRatio(variants).p, scipy.sequentialP);
});

test.each(vectors.multipliers)(
  "the multiplier at $units of $tuning units and alpha $alpha matches",
  (vector) => {
    expectClose(multiplierAt(vector.units, vector), vector.multiplier);
  },
);
