import { performance } from "node:perf_hooks";

const SHORTEST_SPAN_MS = 250;
const SATURATED = 0.85;

/** Gives a function that says whether this thread has had almost no idle time of late. */
export function saturationGauge(): () => boolean {
  let mark = performance.eventLoopUtilization();
  let isSaturated = false;
  return () => {
    const { idle, active, utilization } = performance.eventLoopUtilization(mark);
    if (idle + active < SHORTEST_SPAN_MS) return isSaturated;
    mark = performance.eventLoopUtilization();
    return (isSaturated = utilization >= SATURATED);
  };
}
