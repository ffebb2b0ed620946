import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { sumOf } from "@/lib/values/sum-of";
import { inParallel } from "../test/support/wait";
import { Connection } from "./connection";
import { cpuMicroseconds, residentMegabytes, stolenMicroseconds } from "./processes";
import { bodies, PATHS } from "./traffic/calls";

export { bodies };

export const call = (connection, target, index, body, path = PATHS.chat) =>
  connection.post(path, target.headersOf(index, path), body).catch((error) => {
    throw new Error(`${target.name}: ${error.message}`);
  });

export const quantile = (values, share) =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
export const median = (values) => quantile(values, 0.5);

let calls = 0;

const PLAIN = bodies();

/**
 * Keeps each connection busy for `seconds`, and lets its last call finish. With `perSecond`, calls start
 * at that rate for as long as a connection is free. `open` holds connections that outlast the round.
 */
export async function runRound(
  target,
  { connections = 64, seconds, perSecond = Infinity, bodyOf = PLAIN, pathOf = () => PATHS.chat, open = null },
) {
  const cpuNow = () => sumOf(target.pids, cpuMicroseconds);
  const [since, cpuBefore, stolenBefore, start] = [
    new Date(),
    cpuNow(),
    stolenMicroseconds(),
    performance.now(),
  ];
  const [latencies, indexes] = [[], []];
  const memory = [residentMegabytes(target.pid)];
  const sampling = setInterval(() => memory.push(residentMegabytes(target.pid)), 500);
  const stopBeside = target.beside?.();

  let started = 0;
  await inParallel(connections, connections, async (place) => {
    const client = open ? (open[place] ??= new Connection(target.url)) : new Connection(target.url);
    do {
      const early = start + (1000 * started++) / perSecond - performance.now();
      if (early > 0) await sleep(early);
      const index = ++calls;
      const body = (target.bodyOf ?? bodyOf)(index);
      const sent = performance.now();
      await call(client, target, index, body, pathOf(index));
      latencies.push(performance.now() - sent);
      indexes.push(index);
    } while (performance.now() < start + 1000 * seconds);
    if (!open) client.close();
  }).finally(() => clearInterval(sampling));
  await stopBeside?.();
  await target.finishRound?.(latencies.length);

  const microseconds = 1000 * (performance.now() - start);
  const figures = {
    perSecond: (1e6 * latencies.length) / microseconds,
    stolenPercent: (100 * (stolenMicroseconds() - stolenBefore)) / microseconds / cpus().length,
    cpu: (cpuNow() - cpuBefore) / latencies.length,
    p50: median(latencies),
    p99: quantile(latencies, 0.99),
    megabytes: Math.max(...memory),
    memory,
    latencies,
    indexes,
  };
  await target.afterRound?.();
  await target.checkRows?.(since, latencies.length);
  return figures;
}

/**
 * Takes the targets in turn, in the opposite order each round. Gives each one's medians, and the
 * `rounds` that they come from.
 */
export async function compare(targets, { warmUp = 6, seconds = 10, rounds = 7, ...load } = {}) {
  const results = new Map(targets.map((target) => [target, []]));
  for (let round = 0; round < rounds; round++) {
    for (const target of round % 2 ? targets.toReversed() : targets) {
      // Before every round, since a process that has rested takes some time to get back to its speed.
      const open = [];
      await runRound(target, { ...load, open, seconds: Math.max(warmUp, target.warmUp ?? 0) });
      results.get(target).push(await runRound(target, { ...load, open, seconds }));
      for (const connection of open) connection.close();
    }
  }
  return [...results].map(([{ name }, taken]) => ({
    name,
    rounds: taken,
    ...Object.fromEntries(
      ["perSecond", "cpu", "p50", "p99", "megabytes", "stolenPercent"].map((key) => [
        key,
        median(taken.map((figures) => figures[key])),
      ]),
    ),
  }));
}

/** In milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
