import { multiplierAt, type Design } from "./multiplier";

/** The normal quantile for an 80% chance of settling the question. */
const POWER_QUANTILE = 0.84;
const MOST_UNITS = 1e12;

export interface Question {
  /** The effect seen, or the distance to the margin. */
  distance: number;
  /** The standard error once there are `growth` times today's units. */
  standardErrorAfter: (growth: number) => number;
}

/** The usual case, where the standard error falls with the root of the units. */
export function questionOf(distance: number, standardError: number): Question {
  return { distance, standardErrorAfter: (growth) => standardError / Math.sqrt(growth) };
}

/** The fewest units, no fewer than today's, that should settle the question. Null if no real test gets there. */
export function unitsToSettle(
  { distance, standardErrorAfter }: Question,
  units: number,
  design: Design,
): number | null {
  const settles = (total: number) =>
    distance >= (multiplierAt(total, design) + POWER_QUANTILE) * standardErrorAfter(total / units);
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
