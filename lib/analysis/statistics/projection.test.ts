import { expect, test } from "vitest";
import { amount, analysisInput, variant } from "@/test/fixtures/analysis-input";
import { projectCost } from "./projection";

const priced = (name, cost, weight = 0.5) =>
  variant(name, { weight, sums: { cost: amount(2, cost), cost_per_unit: amount(2, cost * 10) } });
const unpriced = (name) => variant(name, { sums: { cost: null } });

test.each([0.5, 0.496])("10,000 calls a month on two weights of %d", (weight) => {
  expect(projectCost(analysisInput([priced("A", 0.0665, weight), priced("B", 0.0222, weight)]))).toEqual({
    basis: "cost",
    monthly_volume: 10_000,
    current_split_usd: expect.closeTo(443.5, 8),
    variants: [
      { name: "A", monthly_usd: expect.closeTo(665, 8), saving_usd: 0 },
      { name: "B", monthly_usd: expect.closeTo(222, 8), saving_usd: expect.closeTo(443, 8) },
    ],
  });
});

test("a goal of cost per unit projects from units", () => {
  const projection = projectCost(
    analysisInput([priced("A", 0.1), priced("B", 0.2)], { goal: { metric: "cost_per_unit" } }),
  );
  expect(projection).toMatchObject({ basis: "cost_per_unit", monthly_volume: 2000 });
  expect(projection.variants[1].saving_usd).toBeCloseTo(-2000);
});

test("what is unknown is null", () => {
  expect(projectCost(analysisInput([priced("A", 1), unpriced("B")]))).toMatchObject({
    current_split_usd: null,
    variants: [{ monthly_usd: 10_000 }, { monthly_usd: null, saving_usd: null }],
  });
  expect(projectCost(analysisInput([unpriced("A"), unpriced("B")]))).toBeNull();
  expect(projectCost(analysisInput([priced("A", 1), priced("B", 1)], { callsPerMonth: null }))).toBeNull();
});
