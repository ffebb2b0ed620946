import { performance } from "node:perf_hooks";
import { afterEach, expect, test, vi } from "vitest";
import { saturationGauge } from "./saturation";

afterEach(() => vi.restoreAllMocks());

test("a thread is saturated by its last quarter of a second or more, and not by all its life", () => {
  const total = { idle: 0, active: 0 };
  vi.spyOn(performance, "eventLoopUtilization").mockImplementation((since = { idle: 0, active: 0 }) => {
    const [idle, active] = [total.idle - since.idle, total.active - since.active];
    return { idle, active, utilization: active / (idle + active) };
  });
  const isSaturated = saturationGauge();
  function after(idle, active) {
    total.idle += idle;
    total.active += active;
    return isSaturated();
  }
  expect([after(9000, 10), after(0, 100), after(20, 200), after(100, 0), after(100, 100)]).toEqual([
    false,
    false,
    true,
    true,
    false,
  ]);
});
