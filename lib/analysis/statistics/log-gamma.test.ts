import { expect, test } from "vitest";
import { logGamma } from "./log-gamma";

test("it gives the factorials and the root of pi", () => {
  expect(logGamma(0.5)).toBeCloseTo(Math.log(Math.PI) / 2, 12);
  let logFactorial = 0;
  for (let n = 1; n <= 100; n++) {
    logFactorial += Math.log(n);
    expect(logGamma(n + 1)).toBeCloseTo(logFactorial, 11);
  }
});
