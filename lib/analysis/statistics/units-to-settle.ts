import { multiplierAt, type Design } from "./multiplier";

/** The normal quantile for an 80% chance of settling the question. */
const POWER_QUANTILE = 0.84;
const MOST_UNITS = 1e12;

interface Question {
  /** The effect seen, or the distance to the margin. */
  distance: number;
  /** At `units` units. */
  standardError: number;
  units: number;
}

/** The fewest units, no fewer than today's, that should settle the question. Null if no real test gets there. */
export function unitsToSettle({ distance, standardError, units }: Question, design: Design): number | null {
  const settles = (total: number) =>
    distance >= (multiplierAt(total, design) + POWER_QUANTILE) * standardError * Math.sqrt(units / total);
  if (distance <= 0 || !settles(MOST_UNITS)) return null;

  let tooFew = units - 1;
  let enough = MOST_UNITS;
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (settles(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}
