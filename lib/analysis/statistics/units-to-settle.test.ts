import fc from "fast-check";
import { expect, test } from "vitest";
import { multiplierAt } from "./multiplier";
import { questionOf, unitsToSettle } from "./units-to-settle";

const design = { alpha: 0.05, tuning: 1000 };

test("it finds the smallest size at which the distance is detectable", () => {
  const property = fc.property(
    fc.double({ min: 0.01, max: 20, noNaN: true }),
    fc.integer({ min: 40, max: 100_000 }),
    (distance, units) => {
      const detectable = (total) => (multiplierAt(total, design) + 0.84) * Math.sqrt(units / total);
      const needed = unitsToSettle(questionOf(distance, 1), units, design);
      expect(needed).toBeGreaterThanOrEqual(units);
      expect(detectable(needed)).toBeLessThanOrEqual(distance);
      if (needed > units) expect(detectable(needed - 1)).toBeGreaterThan(distance);
    },
  );
  fc.assert(property, { seed: 1 });
});

test.each([0, 1e-12])("a distance of %d never settles", (distance) => {
  expect(unitsToSettle(questionOf(distance, 1), 100, design)).toBeNull();
});
