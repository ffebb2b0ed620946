const FALSE_CALL_RATE = 0.05;

/** What is fixed before the first call: the error allowed, and the size at which the interval is tightest. */
export interface Design {
  alpha: number;
  tuning: number;
}

export function alphaFor(challengers: number): number {
  return FALSE_CALL_RATE / Math.max(1, challengers);
}

/** An uneven split needs more units for the same precision, so the plan grows with the imbalance. */
export function tuningFor(plannedUnits: number, controlWeight: number, challengerWeight: number): number {
  return (plannedUnits * (controlWeight + challengerWeight) ** 2) / (4 * controlWeight * challengerWeight);
}

/** Takes the place of 1.96 in an interval that holds however often it is looked at. */
export function multiplierAt(units: number, { alpha, tuning }: Design): number {
  const logOdds = -2 * Math.log(alpha);
  const progress = (units * (logOdds + Math.log1p(logOdds))) / tuning;
  return Math.sqrt((1 + 1 / progress) * Math.log((1 + progress) / alpha ** 2));
}
