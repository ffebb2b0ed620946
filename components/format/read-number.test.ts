import fc from "fast-check";
import { expect, test } from "vitest";
import { numberProblem, readNumber, readShare, shareText } from "./read-number";

test.each([
  ["70", 70],
  [" 70 % ", 70],
  ["$2.50", 2.5],
  [".5", 0.5],
  ["10,000", 10_000],
  ["  ", null],
  ["0,5", NaN],
  ["0x10", NaN],
  ["ten", NaN],
])("%j reads as %s", (text, value) => {
  expect(readNumber(text)).toBe(value);
});

test("a comma is refused where it could be a decimal mark", () => {
  expect(numberProblem("1,500", { min: 0, max: 5000 })).toMatch(/point for decimals/);
  expect(numberProblem("1,500", { min: 0, max: 5000, whole: true })).toBeNull();
});

test("a share survives the trip through its text", () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 1_000_000 }), (millionths) => {
      expect(readShare(shareText(millionths / 1e6))).toBe(millionths / 1e6);
    }),
    { seed: 1 },
  );
});
