import fc from "fast-check";
import { expect, test } from "vitest";
import {
  formatChange,
  formatCompact,
  formatCount,
  formatDollars,
  formatMs,
  formatPercent,
  plural,
} from "./numbers";

test.each([
  [0, "$0.00"],
  [-0, "$0.00"],
  [0.000094, "$0.000094"],
  [1e-9, "$0.000000001"],
  [0.012345, "$0.0123"],
  [0.5, "$0.50"],
  [0.9999, "$1.00"],
  [1234.567, "$1,234.57"],
  [-0.002, "-$0.002"],
])("%d dollars read %s", (dollars, text) => {
  expect(formatDollars(dollars)).toBe(text);
});

test("a cost is shown within half a percent, however small", () => {
  const property = fc.property(fc.double({ min: 1e-9, max: 1e7, noNaN: true }), (dollars) => {
    const shown = Number(formatDollars(dollars).replace(/[$,]/g, ""));
    expect(Math.abs(shown / dollars - 1)).toBeLessThan(0.00501);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  [0, "0%"],
  [0.0001, "<0.1%"],
  [0.3333, "33.3%"],
  [0.9999, ">99.9%"],
  [1, "100%"],
])("the fraction %d reads %s", (fraction, text) => {
  expect(formatPercent(fraction)).toBe(text);
});

test.each([
  [4.26, "4.3 ms"],
  [412.4, "412 ms"],
  [999.7, "1 s"],
  [1840, "1.84 s"],
])("%d ms reads %s", (ms, text) => {
  expect(formatMs(ms)).toBe(text);
});

test("counts are grouped and changes are signed", () => {
  expect([formatCount(12345), formatCompact(12345)]).toEqual(["12,345", "12.3K"]);
  expect([0.12, 0, -0.615].map(formatChange)).toEqual(["+12%", "0%", "-61.5%"]);
  expect([plural(1, "call"), plural(1200, "call")]).toEqual(["1 call", "1,200 calls"]);
});

test("an unknown value is a dash, never zero", () => {
  for (const format of [formatChange, formatCompact, formatCount, formatDollars, formatMs, formatPercent]) {
    expect([null, undefined, NaN, Infinity].map(format)).toEqual(["—", "—", "—", "—"]);
  }
});
