import type { Sums } from "../analysis";

export const NO_SUMS: Sums = { n: 0, sumY: 0, sumM: 0, sumYY: 0, sumMM: 0, sumYM: 0 };

export function meanOf({ sumY, sumM }: Sums): number | null {
  return sumM > 0 ? sumY / sumM : null;
}
