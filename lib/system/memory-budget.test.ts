import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { MemoryBudget } from "./memory-budget";

const MB = 1024 * 1024;
beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a large claim waits for room, a modest one goes ahead, and one that finds no room is refused", async () => {
  const budget = new MemoryBudget(100 * MB);
  const [first, second, third, modest] = [1, 2, 3, 4].map(() => budget.claim());
  expect(await first.resize(100 * MB)).toBe(true);
  const waiting = [second.resize(60 * MB), third.resize(60 * MB)];
  expect(await modest.resize(MB)).toBe(true);

  first.shrink(20 * MB);
  await vi.runAllTimersAsync();
  expect([await Promise.all(waiting), budget.used]).toEqual([[true, false], 81 * MB]);
  for (const claim of [first, second, third, modest]) claim.shrink(0);
  expect(budget.used).toBe(0);
});

test("uploads that stall take at most a third, and leave room for everything else", async () => {
  const budget = new MemoryBudget(300 * MB);
  const uploads = Promise.all([1, 2, 3, 4, 5].map(() => budget.claim().resize(32 * MB, "upload")));
  await vi.runAllTimersAsync();
  expect(await uploads).toEqual([true, true, true, false, false]);
  expect([await budget.claim().resize(MB, "upload"), await budget.claim().resize(200 * MB)]).toEqual([
    true,
    true,
  ]);
});
