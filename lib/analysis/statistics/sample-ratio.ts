import type { Analysis } from "../schema";
import { logGamma } from "./log-gamma";

const PRIOR_STRENGTH = 100;
const ALARM_BELOW = 0.001;

/**
 * Whether units arrived in the planned shares, which must sum to 1. The p-value is the inverse of a
 * Dirichlet-multinomial Bayes factor, so it too holds at every look.
 */
export function checkSampleRatio(
  variants: readonly { units: number; planned_share: number }[],
): Analysis["srm"] {
  let totalUnits = 0;
  let logBayesFactor = 0;
  for (const { units, planned_share: share } of variants) {
    const prior = PRIOR_STRENGTH * share;
    logBayesFactor += logGamma(prior + units) - logGamma(prior) - units * Math.log(share);
    totalUnits += units;
  }
  logBayesFactor += logGamma(PRIOR_STRENGTH) - logGamma(PRIOR_STRENGTH + totalUnits);

  const p = Math.min(1, Math.exp(-logBayesFactor));
  return { p, alarm: p < ALARM_BELOW };
}
