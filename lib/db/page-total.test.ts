import fc from "fast-check";
import { expect, test } from "vitest";
import { totalBeside } from "./page-total";

const size = fc.nat(12);
const paging = fc.record({ limit: fc.integer({ min: 1, max: 6 }), offset: fc.nat(14) });
const pageOf = (length, { limit, offset }) => Array.from({ length }).slice(offset, offset + limit);
const seeded = { seed: 1, numRuns: 1000 };

test("the total of a list that stays as it is, is its length", () =>
  fc.assert(
    fc.asyncProperty(size, paging, async (length, window) => {
      expect(await totalBeside(pageOf(length, window), window, async () => length)).toBe(length);
    }),
    seeded,
  ));

test("the total of a list that changes before it is counted agrees with the page", () =>
  fc.assert(
    fc.asyncProperty(size, size, paging, async (before, after, window) => {
      const rows = pageOf(before, window);
      const total = await totalBeside(rows, window, async () => after);
      expect(pageOf(total, window)).toEqual(rows);
      expect(total).toBeGreaterThanOrEqual(Math.min(before, after));
      expect(total).toBeLessThanOrEqual(Math.max(before, after));
    }),
    seeded,
  ));
