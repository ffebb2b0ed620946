/** A seeded source, so that every run prints the same table. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** Strictly between 0 and 1: a counter stepped by the golden ratio, through MurmurHash3's finalizer. */
  uniform(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  }

  /** With a mean of 1, so that it spreads a quantity without moving it. */
  logNormal(sigma: number): number {
    const normal = Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
    return Math.exp(sigma * normal - sigma ** 2 / 2);
  }

  /** At least 1. The smaller the shape, the heavier the tail; under 2 the variance is infinite. */
  pareto(shape: number): number {
    return this.uniform() ** (-1 / shape);
  }
}
