import fc from "fast-check";
import { expect, test } from "vitest";
import vectors from "../../../test/fixtures/assignment-vectors.json";
import { assign } from "./assign";

const split = (weights, trafficShare = 1, id = "019b76c1-0a00-7000-8000-000000000001") => ({
  id,
  trafficShare,
  variants: weights.map((weight, index) => ({ weight, index })),
});

test.each(vectors)("$identity in $test_id draws as the vectors say", (vector) => {
  const draw = assign(split(vector.weights, vector.traffic_percentage, vector.test_id), vector.identity);
  expect([draw.entry, draw.position]).toEqual([vector.entry, vector.position]);
  expect(draw.enters ? draw.variant.index : null).toBe(vector.variant_index);
});

test("10,000 keys split 70/30 within 1.5 points", () => {
  const keys = fc.sample(fc.noBias(fc.uuid()), { numRuns: 10_000, seed: 1 });
  const onControl = keys.filter((key) => assign(split([0.7, 0.3]), key).variant.index === 0).length;
  expect(new Set(keys).size).toBe(10_000);
  expect(Math.abs(onControl / 10_000 - 0.7)).toBeLessThan(0.015);
});

test("a larger share lets nobody out and moves nobody", () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), share, share, (unit, a, b) => {
      const [before, after] = [Math.min(a, b), Math.max(a, b)].map((each) =>
        assign(split([0.33, 0.33, 0.33], each), unit),
      );
      expect(after.variant).toEqual(before.variant);
      expect(after.enters || !before.enters).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
