import { expect, test } from "vitest";
import { NULL_SCENARIOS } from "@/scripts/simulate/scenarios";
import { FALSE_WINNER_LIMIT, simulate } from "@/scripts/simulate/simulate";
import { Tally } from "@/scripts/simulate/tally";
import { sumsOf } from "@/test/fixtures/analysis-input";

test.each(NULL_SCENARIOS)(
  "A/A on $metric, share $challengerShare, tail $tail: few false winners, where a t-test has many",
  (scenario) => {
    const rates = simulate(scenario, 60, 1);
    expect(rates.splitlane).toBeLessThanOrEqual(FALSE_WINNER_LIMIT);
    expect(rates.tTestEveryLook).toBeGreaterThan(0.2);
  },
);

test("a model at a third of the cost is found", () => {
  const scenario = { metric: "cost", challengerShare: 0.5, tail: 1.5, effect: 1 / 3 };
  expect(simulate(scenario, 30, 1).splitlane).toBeGreaterThan(0.9);
});

test("the simulation's running sums equal a recomputation from its units", () => {
  const tally = new Tally();
  const units = [0, 1, 2].map(() => ({ y: 0, m: 0 }));
  [3, 1, 4, 1, 5, 9, 2].forEach((value, call) => tally.add(units[call % 3], value));
  expect(tally.sums).toEqual(
    sumsOf([
      [6, 3],
      [6, 2],
      [13, 2],
    ]),
  );
});
