import type { Sums } from "@/lib/analysis/schema";
import { NO_SUMS } from "@/lib/analysis/statistics/sums";

export interface UnitTotals {
  y: number;
  m: number;
}

/** One variant's running sums: by unit for the product's analysis, and by call for the t-test. */
export class Tally {
  readonly sums: Sums = { ...NO_SUMS };
  #squaredValues = 0;

  add(unit: UnitTotals, value: number): void {
    const { sums } = this;
    if (unit.m === 0) sums.n += 1;
    sums.sumY += value;
    sums.sumM += 1;
    sums.sumYY += value * (2 * unit.y + value);
    sums.sumMM += 2 * unit.m + 1;
    sums.sumYM += unit.y + value * (unit.m + 1);
    this.#squaredValues += value ** 2;
    unit.y += value;
    unit.m += 1;
  }

  get mean(): number {
    return this.sums.sumY / this.sums.sumM;
  }

  /** The variance of the mean if every call were independent of the others. */
  get perCallVariance(): number {
    const calls = this.sums.sumM;
    return (this.#squaredValues / calls - this.mean ** 2) / (calls - 1);
  }
}
