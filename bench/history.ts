// An organization with a month behind it. All that gathers over time is in proportion to its calls.
import { GRAIN_MS } from "@/lib/totals/schema";
import { twoVariants } from "../test/support/organization";
import { backdateStart, copyKey, copyTest, simulateCalls } from "../test/support/seed";
import * as simulated from "../test/support/seed-history";
import { inParallel, until } from "../test/support/wait";
import { seed, seedStart } from "./seed";
import { PRICES, splitlaneTarget, startInstallation } from "./splitlane";

const TEAMS = 10;
/** Enough to fill a test's samples, of which it keeps a fixed number. */
const JUDGED_CALLS = 400;
/** Retention has got this far into the first day. */
const REMOVED_MS = 6.01 * GRAIN_MS.hour;

/** A paused shadow test, whose pairs came through the gateway. */
async function judgedShadow(org, app) {
  const shadow = await org.startTest({
    kind: "shadow",
    model: "older",
    assignment_unit: "end_user",
    variants: twoVariants("older", "cheap").map(({ name, model }) => ({ name, model })),
    judge: { model: "judge" },
    keep_samples_days: 7,
  });
  await inParallel(JUDGED_CALLS, 8, (n) =>
    app.chat("older", { user: `user-${n}`, messages: [{ role: "user", content: `On ticket ${n}.` }] }),
  );
  await until("the judge is done", async () => (await org.read(shadow, "analysis")).pending === 0);
  return org.act(shadow, "pause");
}

async function rolledOut(org, app) {
  const test = await org.startTest({
    model: "older",
    assignment_unit: "end_user",
    variants: twoVariants("older", "cheap"),
  });
  await inParallel(50, 8, (n) => app.chat("older", { user: `user-${n}` }));
  return org.act(test, "complete", { winner: "challenger" });
}

export async function targetWithHistory(name, provider, rows) {
  const target = await splitlaneTarget(name, await startInstallation(), provider);
  const { org, running, databaseUrl } = target;
  const start = seedStart();
  const models = await org.addModels(provider.url, "openai", {
    older: { pricing: PRICES.large },
    cheap: { pricing: PRICES.small },
    judge: { pricing: PRICES.small },
  });
  const teams = await inParallel(TEAMS, 1, (n) => org.post("/teams", { name: `Team ${n}` }));
  const [key] = (await org.get("/keys?limit=1")).data;
  const template = await org.post("/prompts", { name: "Template" });
  const version = await org.post(`/prompts/${template.id}/versions`, { content: "Be brief" });
  const ended = await org.startTest({ model: "cheap", variants: twoVariants("cheap", "judge") });
  await org.act(ended, "complete");
  await org.post("/metrics", { name: "revenue", kind: "amount", better: "higher", scope: "unit" });
  await org.patch("/organization", { webhook_url: `${provider.url}/webhook` });
  await org.post("/webhook/test");

  const made = {};
  async function addMore(calls, fold) {
    // A key that made all of its calls on one day, weeks ago.
    made.retired = await org.addKey();
    const count = rows / 100;
    const stepMs = GRAIN_MS.day / count;
    await simulateCalls(databaseUrl, running, {
      ...{ ...calls, keyIds: [made.retired.id], first: rows, last: rows + count - 1 },
      ...{ stepMs, start: start + 9 * GRAIN_MS.day - rows * stepMs },
    });

    const app = (await org.addKey()).at(target.url);
    made.shadow = await judgedShadow(org, app);
    made.rollout = await rolledOut(org, app);
    await backdateStart(databaseUrl, made.shadow, new Date(start));
    await simulated.simulateFeedback(databaseUrl, org.id, 1);
    await simulated.simulatePairs(databaseUrl, made.shadow, 1);
    await simulated.simulateRollout(databaseUrl, made.rollout, 1);

    await app.chat("no-such-model");
    await until("the refusal is written", async () => (await org.get("/refusals")).total);
    await simulated.copyNewest(databaseUrl, "refusals", org.id, Math.ceil(rows / 500));
    await simulated.copyNewest(databaseUrl, "notices", org.id, rows / 100);
    await org.patch(`/keys/${app.id}`, { name: "Renamed" });
    await simulated.copyNewest(databaseUrl, "audit_events", org.id, rows / 100);
    await copyKey(databaseUrl, key, Math.ceil(rows / 2000));
    await copyTest(databaseUrl, ended, Math.ceil(rows / 20_000));
    await fold();
    return count;
  }
  await seed(target, rows, rows / 10, { teamIds: teams.map(({ id }) => id), addMore });
  return Object.assign(target, made, {
    ...{ rows, key, team: teams[0], template, version, models },
    removeOldest: () => simulated.removeCallsBefore(databaseUrl, org.id, new Date(start + REMOVED_MS)),
  });
}
