/** From here on, the four terms of Stirling's series below are exact to about 1e-14. */
const SERIES_START = 15;

/** ln Γ(x) for x > 0. */
export function logGamma(x: number): number {
  if (x < SERIES_START) return logGamma(x + 1) - Math.log(x);
  const correction = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + correction;
}
