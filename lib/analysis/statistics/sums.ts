import type { Sums } from "../schema";

export const NO_SUMS: Sums = { n: 0, sumY: 0, sumM: 0, sumYY: 0, sumMM: 0, sumYM: 0 };

export function meanOf({ sumY, sumM }: Sums): number | null {
  return sumM > 0 ? sumY / sumM : null;
}

/** The sums that `growth` times as many units, just like these, would give. */
export function grow({ n, sumY, sumM, sumYY, sumMM, sumYM }: Sums, growth: number): Sums {
  return {
    n: n * growth,
    sumY: sumY * growth,
    sumM: sumM * growth,
    sumYY: sumYY * growth,
    sumMM: sumMM * growth,
    sumYM: sumYM * growth,
  };
}
