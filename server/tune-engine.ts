import { executionAsyncResource } from "node:async_hooks";
import { setFlagsFromString } from "node:v8";

const keptTicks: object[] = [];

/** Steers V8 away from choices that cost a busy gateway time or memory. None changes what the code does. */
export function tuneEngine(): void {
  // Under load V8 takes a call's objects for long-lived ones, and makes them where they are dear to collect.
  setFlagsFromString("--no-allocation-site-pretenuring");

  // By default the heap grows by 30% or by up to 300% between collections, depending on when the process was last idle.
  // At 30%, large calls spend much of their time in collections.
  setFlagsFromString("--heap-growing-percent=100");

  // A collection that finds no tick alive forgets their shape, and `nextTick` is four times as slow from then on.
  process.nextTick(() => keptTicks.push(executionAsyncResource()));
}
