import type { AnalysisInput, Projection } from "../schema";
import { meanOf, NO_SUMS } from "./sums";

/** Null when the monthly volume is unknown or no variant has a priced call. */
export function projectCost({
  goal,
  variants,
  callsPerMonth,
  unitsPerMonth,
}: AnalysisInput): Projection | null {
  const basis = goal.metric === "cost_per_unit" ? "cost_per_unit" : "cost";
  const volume = basis === "cost" ? callsPerMonth : unitsPerMonth;
  if (volume === null || !Number.isFinite(volume)) return null;

  const costs = variants.map(({ name, weight, sums }) => {
    const mean = meanOf(sums.get(basis) ?? NO_SUMS);
    return { name, weight, monthly: mean === null ? null : mean * volume };
  });
  if (costs.every(({ monthly }) => monthly === null)) return null;

  const onControl = costs[0]?.monthly ?? null;
  return {
    basis,
    monthly_volume: volume,
    current_split_usd: weightedCost(costs),
    variants: costs.map(({ name, monthly }) => ({
      name,
      monthly_usd: monthly,
      saving_usd: onControl === null || monthly === null ? null : onControl - monthly,
    })),
  };
}

function weightedCost(costs: readonly { weight: number; monthly: number | null }[]): number | null {
  let totalCost = 0;
  let totalWeight = 0;
  for (const { weight, monthly } of costs) {
    if (monthly === null) return null;
    totalCost += weight * monthly;
    totalWeight += weight;
  }
  return totalCost / totalWeight;
}
