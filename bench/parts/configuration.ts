// What a large configuration costs: many models when something changes, and many tests when nothing does.
import { setTimeout as sleep } from "node:timers/promises";
import { GRAIN_MS } from "@/lib/totals/schema";
import { sumOf } from "@/lib/values/sum-of";
import { twoVariants } from "../../test/support/organization";
import { query } from "../../test/support/postgres";
import {
  backdateStart,
  clearThrottles,
  copyModel,
  copyRunningTest,
  simulateCalls,
} from "../../test/support/seed";
import { until } from "../../test/support/wait";
import { during, inOneProcess } from "../busy";
import { median } from "../load";
import { startProvider } from "../peers";
import { cpuMicroseconds } from "../processes";
import { atMost, figure, printTable } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";

const MODELS = 10_000;
const ROUNDS = 3;
/** The first call after a change is the one that has to read it. */
const AFTER_CHANGE_MS = 100;

const TESTS = 500;
const RESULTS = 100;
/** For the last checks, and the collection that Node makes once it is idle. */
const SETTLE_MS = 45_000;
const IDLE_MS = 60_000;

/** In order, since some undo what an earlier one did. */
function changesTo(org, provider_id) {
  let model, test;
  return {
    "A new key": () => org.addKey(),
    "A new model with a fallback": async () =>
      (model = await org.post("/models", { name: "new", provider_id, fallbacks: ["small"] })),
    "A model's price": () => org.patch(`/models/${model.id}`, { pricing: { input: 1, output: 2 } }),
    "The key of every model's provider": () =>
      org.patch(`/providers/${provider_id}`, { api_key: `key-${model.id}` }),
    "A test's start": async () =>
      (test = await org.startTest({ model: "new", variants: twoVariants("new", "small") })),
    "A test's end": () => org.act(test, "complete"),
    "A model's removal": () => org.delete(`/models/${model.id}`),
  };
}

/** The longest call around each kind of change, with the gateway in a process of its own and in the dashboard's. */
export async function changes() {
  const apart = await splitlaneTarget("Apart", await startInstallation(), await startProvider(), {
    keyCount: 10,
  });
  const [model] = await apart.org.get("/models");
  await copyModel(apart.databaseUrl, model, MODELS);

  async function longestCalls(target) {
    const kinds = Object.entries({ None: async () => {}, ...changesTo(target.org, model.provider_id) });
    const longest = new Map(kinds.map(([name]) => [name, []]));
    await during(() => sleep(2000), target, { connections: 8 });
    // The first round loads the dashboard's routes.
    for (let round = 0; round <= ROUNDS; round++) {
      await clearThrottles(target.databaseUrl);
      for (const [name, change] of kinds) {
        const latencies = await during(() => change().then(() => sleep(AFTER_CHANGE_MS)), target, {
          connections: 1,
        });
        if (round > 0) longest.get(name).push(Math.max(...latencies));
      }
    }
    return longest;
  }
  const results = [await longestCalls(apart), await longestCalls(await inOneProcess(apart))];
  printTable(
    `The longest call around a change, with ${figure(MODELS)} models, in ms`,
    ["Change", "Apart: median", "Worst", "In one process: median", "Worst"],
    [...results[0].keys()].map((name) => [
      name,
      ...results.flatMap((longest) => [median(longest.get(name)), Math.max(...longest.get(name))]),
    ]),
  );
  const all = results.flatMap((longest) => [...longest.values()].flat());
  atMost(`The longest call around any change, with ${figure(MODELS)} models`, Math.max(...all), 50, " ms");
}

/** An installation with running tests that had results an hour ago. */
async function withIdleTests(provider, count) {
  const target = await splitlaneTarget("Idle", await startInstallation(), provider, { keyCount: 1 });
  const { org, running, databaseUrl, owner } = target;
  const start = Date.now() - GRAIN_MS.hour;
  const keyIds = (await org.get("/keys")).map(({ id }) => id);
  const calls = { keyIds, userId: owner.user.id, start, stepMs: 1, units: RESULTS };
  await backdateStart(databaseUrl, running, new Date(start));
  const tests = [running, ...(await copyRunningTest(databaseUrl, running, count - 1))];
  for (const [index, test] of tests.entries())
    await simulateCalls(databaseUrl, test, {
      ...calls,
      first: index * RESULTS,
      last: (index + 1) * RESULTS - 1,
    });
  await until(
    "the monitor has seen the last test's results",
    async () => (await sleep(1000, org.read(tests.at(-1), "history"))).at(-1)?.units === RESULTS,
    120_000,
  );
  // Otherwise autovacuum would do this during the measurement.
  await query(databaseUrl, "VACUUM ANALYZE");
  return { ...target, count };
}

/** The time is that of both processes and PostgreSQL. An installation with one test shows what they take anyway. */
export async function idle() {
  const provider = await startProvider();
  const targets = await Promise.all([1, TESTS].map((count) => withIdleTests(provider, count)));
  await sleep(SETTLE_MS);

  const before = targets.map(({ pids }) => pids.map(cpuMicroseconds));
  await sleep(IDLE_MS);
  const rows = targets.map(({ pids, count }, row) => {
    const percents = pids.map((pid, index) => (cpuMicroseconds(pid) - before[row][index]) / IDLE_MS / 10);
    return [count, ...percents, sumOf(percents, Number)];
  });
  printTable("Idle tests, in % of a core", ["Tests", "Gateway", "Dashboard", "PostgreSQL", "All"], rows);
  atMost(`${TESTS} idle tests: share of a core`, rows.at(-1).at(-1), 2, "%");
}
