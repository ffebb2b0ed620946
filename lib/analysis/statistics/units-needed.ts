import type { MetricDefinition } from "@/lib/metrics/definition";
import { MIN_UNITS } from "./estimate";
import { alphaFor, tuningFor } from "./multiplier";
import { rateVariance, worseSign } from "./safeguard";
import { questionOf, unitsToSettle } from "./units-to-settle";

export interface Plan {
  /** The rate expected of every variant, such as 0.7 for thumbs-up. */
  baseline: number;
  better: MetricDefinition["better"];
  margin: number;
  /** The control's first, on any scale. */
  weights: readonly number[];
  plannedUnits: number;
  callsPerUnit: number;
  /** The share of calls that get a value: 1 for `error_rate`, the rated share for feedback. */
  measuredShare: number;
}

/**
 * Roughly how many units, over all variants, an equally good challenger needs to pass a rate safeguard; null if it
 * never would. It counts one value for each measured unit, since one user's ratings are much alike, so it errs high.
 */
export function unitsNeeded(plan: Plan): number | null {
  const { baseline, margin, weights } = plan;
  const [controlWeight, ...challengerWeights] = weights;
  const measuredUnitShare = 1 - (1 - plan.measuredShare) ** plan.callsPerUnit;
  const canBePlanned =
    challengerWeights.length > 0 && weights.every((weight) => weight > 0) && measuredUnitShare > 0;
  if (controlWeight === undefined || !canBePlanned) return null;

  // The smallest challenger is the last to settle.
  const challengerWeight = Math.min(...challengerWeights);
  const pairWeight = controlWeight + challengerWeight;
  const rateAtMargin = Math.min(1, Math.max(0, baseline + worseSign(plan) * margin));
  const controlVariance = rateVariance(baseline) / controlWeight;
  const challengerVariance = Math.max(rateVariance(baseline), rateVariance(rateAtMargin)) / challengerWeight;

  const units = Math.ceil((MIN_UNITS * pairWeight) / Math.min(controlWeight, challengerWeight));
  const standardError = Math.sqrt(((controlVariance + challengerVariance) * pairWeight) / units);
  const pairUnits = unitsToSettle(questionOf(margin, standardError), units, {
    alpha: alphaFor(challengerWeights.length),
    tuning: tuningFor(plan.plannedUnits, controlWeight, challengerWeight),
  });
  if (pairUnits === null) return null;

  const totalWeight = weights.reduce((total, weight) => total + weight, 0);
  return Math.ceil((pairUnits * (totalWeight / pairWeight)) / measuredUnitShare);
}
