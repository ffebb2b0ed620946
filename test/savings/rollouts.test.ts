import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { Random } from "@/scripts/simulate/random";
import { startCostTest, visit } from "../support/audience";
import { answerFor } from "../support/mock-answers";
import { respond, startMockProvider } from "../support/mock-provider";
import { twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { askAll, furnishQuality, saying, settled, startShadow } from "../support/quality";
import { failWith } from "../support/streams";
import { inParallel, until } from "../support/wait";

const CHECK_MS = 10_000;
const DAY_MS = 86_400_000;
const AS_JSON = { response_format: { type: "json_object" } };

const product = useProduct({ ownClock: true });
let org, provider, server;
beforeEach(() => void ({ org, provider, server } = product));

const callMany = (app, calls, fields = {}) =>
  inParallel(calls, 16, (index) => app.chat("large", { user: `user-${index}`, ...fields }));

const reportWith = (running, check) =>
  until("the counts are written", async () => {
    const report = await org.read(running, "rollout");
    return check(report) && report;
  });

describe("the watch", () => {
  let app, hook;
  const delivered = (event) =>
    until(`${event} arrives`, async () => {
      await server.passTime(CHECK_MS);
      return hook.calls.find(({ body }) => body.event === event)?.body;
    });

  beforeEach(async () => {
    app = await furnishQuality(product);
    for (const model of ["large", "small", "other"]) provider.on(model, saying("{}"));
    hook = await startMockProvider();
    onTestFinished(() => hook.stop());
    hook.on(undefined, (_call, response) => respond(response, {}));
    await org.patch("/organization", { webhook_url: `${hook.url}/hook` });
  });

  async function rollOut(goal = { auto_pause: true }) {
    const running = await startCostTest(org, goal);
    await callMany(app, 80, AS_JSON);
    await until("the test's answers are checked", async () => {
      const { comparisons } = await org.read(running, "analysis");
      const checks = comparisons.find(({ metric }) => metric === "invalid_rate");
      return checks.samples + checks.control_samples === 80;
    });
    expect((await org.request("GET", `/ab-tests?testId=${running.id}&action=rollout`)).text).toBe("null");
    return org.act(running, "complete", { winner: "challenger" });
  }

  test("a winner that breaks its JSON after good days is taken back, and the webhook says why", async () => {
    const running = await rollOut();
    await callMany(app, 200, AS_JSON);
    await reportWith(running, ({ checked }) => checked === 200);
    await server.passTime(2 * DAY_MS);
    provider.on("small", saying("{ broken"));
    await callMany(app, 24, { ...AS_JSON, stream: true });

    const notice = await delivered("rollout.ended");
    expect(notice).toMatchObject({ reason: "invalid_replies", variant: "challenger" });
    const report = await reportWith(running, ({ checked }) => checked >= 220);
    expect(report).toMatchObject({ active: false, errors: 0, in_test: { error_rate: 0, invalid_rate: 0 } });
    expect(report.invalid).toBe(report.checked - 200);
    expect(report.ended_because).toMatch(/invalid reply to 2\d of its 2\d checked calls.*against 0%/);
    expect(notice.text).toContain(report.ended_because);
    expect((await org.read(running, "audit"))[0]).toMatchObject({ action: "end_rollout", actor: "monitor" });
    expect((await app.chat("large")).headers.get("x-nr-model")).toBe("large");
  });

  test("an outage ends it even while a fallback answers, and those calls save nothing", async () => {
    const small = (await org.get("/models")).find(({ name }) => name === "small");
    await org.patch(`/models/${small.id}`, { fallbacks: ["other"] });
    const running = await rollOut();
    provider.on("small", failWith(503));
    await callMany(app, 30);
    expect((await delivered("rollout.ended")).reason).toBe("outage");
    const report = await org.read(running, "rollout");
    expect(report).toMatchObject({ active: false, errors: report.served, saved: { usd: 0, upper_usd: 0 } });
    expect(report.cost_usd).toBeGreaterThan(0);
  });

  test("without auto_pause there is only a notice", async () => {
    const running = await rollOut({});
    provider.on("small", saying("{ broken"));
    await callMany(app, 30, AS_JSON);
    expect((await delivered("rollout.degraded")).reason).toBe("invalid_replies");
    provider.on("small", failWith(500));
    await callMany(app, 40);
    await delivered("rollout.outage");
    expect(await org.read(running, "rollout")).toMatchObject({
      active: true,
      errors: 40,
      ended_because: null,
    });
  });

  test("a caller who sends bad requests, or leaves early, ends nothing", async () => {
    const running = await rollOut();
    provider.on("small", failWith(400));
    await callMany(app, 40);
    await inParallel(30, 1, async () => {
      const leaving = new AbortController();
      provider.on("small", () => leaving.abort());
      await app.chat("large", {}, { signal: leaving.signal }).catch(() => {});
    });
    await reportWith(running, ({ errors }) => errors === 70);
    provider.on("small", saying("{}"));
    await app.chat("large", AS_JSON);
    await reportWith(running, ({ checked }) => checked === 1);
    await server.passTime(CHECK_MS);
    await delivered("rollout.outage");
    expect((await org.read(running, "rollout")).active).toBe(true);
  });

  test("it counts what a live test and a newer rollout take, until its test is deleted", async () => {
    const running = await rollOut();
    const next = await startCostTest(org, {}, { name: "Next", variants: twoVariants("large", "other") });
    await callMany(app, 7);
    await org.act(next, "complete", { winner: "challenger" });
    await callMany(app, 4);
    const report = await reportWith(running, ({ taken }) => taken[0]?.calls === 7 && taken[1]?.calls === 4);
    expect(report.served).toBe(0);
    expect(report.taken).toEqual([
      { test_id: next.id, name: "Next", by: "test", calls: 7 },
      { test_id: next.id, name: "Next", by: "rollout", calls: 4 },
    ]);
    // Seven units give no interval.
    expect(await org.read(next, "rollout")).toMatchObject({ served: 4, taken: [], saved: null });
    await org.act(running, "end_rollout");
    await org.delete(`/ab-tests?testId=${running.id}`);
    expect((await org.get("/savings/total")).rollouts).toMatchObject([{ test_id: next.id }]);
  });
});

describe("saved so far", () => {
  test("is nothing before a rollout", async () => {
    expect(await org.get("/savings/total")).toEqual({ saved: null, rollouts: [] });
  });

  test("takes off the shadow test and each period of the live one, deleted or not", async () => {
    const app = await furnishQuality(product);
    const shadow = await startShadow(org, { judge: { model: "judge" } });
    await askAll(app, 20);
    await settled(org, shadow, 20);
    const first = await org.act(shadow, "promote", { variant: "small", traffic_percentage: 1 });
    // A live test's calls reach its judge's queue a moment after their replies.
    const judged = (period, calls) =>
      until("the calls are judged", async () => (await org.read(period, "analysis")).judge.judged === calls);
    await askAll(app, 10);
    await judged(first, 10);
    const resplit = (period) => org.act(period, "resplit", { weights: { large: 0.5, small: 0.5 } });
    const between = await resplit(first);
    const second = await resplit(between);
    await askAll(app, 90);
    await judged(second, 90);
    await org.act(second, "complete", { winner: "small" });

    const { saved, spends } = await until(
      "the trial's cost is what its tests spent",
      async () => {
        const spends = await inParallel(
          3,
          1,
          async (at) => (await settled(org, [shadow, first, second][at])).spend,
        );
        const { saved } = await org.get("/savings/total");
        return Math.abs(saved.trial_usd - spends[0] - spends[1] - spends[2]) < 1e-12 && { saved, spends };
      },
      10_000,
    );
    expect(Math.min(...spends)).toBeGreaterThan(0);
    expect(saved.usd).toBe(-saved.trial_usd);
    for (const { id } of [shadow, between]) await org.delete(`/ab-tests?testId=${id}`);
    expect((await org.get("/savings/total")).saved).toEqual(saved);
  });

  test("leaves out of the ratio the fallback's answers in the test", async () => {
    const app = await furnishQuality(product, { small: { fallbacks: ["large"] } });
    let calls = 0;
    provider.on("small", (call, response) =>
      (++calls % 5 === 0 ? failWith(500) : saying("Yes"))(call, response),
    );
    const running = await startCostTest(org);
    await visit(app, { users: 120 });
    await org.act(running, "complete", { winner: "challenger" });
    provider.on("small", saying("Yes"));
    await server.passTime(600_000);
    await callMany(app, 10);
    const { saved, cost_usd, errors } = await org.read(running, "rollout");
    expect(errors).toBe(0);
    expect(saved.usd).toBeCloseTo(2 * cost_usd, 9);
  });

  // The mock takes each call's tokens from its text, so what the control would have cost is known.
  test.each([
    { kind: "live", ratio: "varies", small: { input: 0.5, output: 6 } },
    { kind: "shadow", ratio: "varies", small: { input: 0.5, output: 6 } },
    { kind: "shadow", ratio: "is nearly exact", small: { input: 1, output: 5.001 } },
  ])(
    "covers the truth in a simulated month, after a $kind test whose ratio $ratio",
    async ({ kind, small }) => {
      const large = { input: 3, output: 15 };
      await org.addModels(provider.url, "openai", { large: { pricing: large } });
      await org.addModels(provider.url, "anthropic", { small: { pricing: small, fallbacks: ["large"] } });
      const app = await org.addKey();
      for (const model of ["large", "small"])
        provider.on(model, (call, response) => {
          const [, input, output, fails] = /(\d+) in, (\d+) out(, fails)?/.exec(call.text);
          if (fails && model === "small") return failWith(500)(call, response);
          respond(response, answerFor(call, { input: Number(input), output: Number(output) }));
        });
      const random = new Random(7);
      const priced = (prices, { input, output }) => (input * prices.input + output * prices.output) / 1e6;
      async function send(user, { fails = false, ...fields } = {}) {
        const tokens = {
          input: Math.ceil(2000 * random.logNormal(0.5)),
          output: Math.ceil(300 * random.logNormal(0.5)),
        };
        const content = `${tokens.input} in, ${tokens.output} out${fails ? ", fails" : ""}`;
        const reply = await app.chat("large", {
          user: `user-${user}`,
          messages: [{ role: "user", content }],
          ...fields,
        });
        return reply.headers.get("x-nr-model") === "small"
          ? priced(large, tokens) - priced(small, tokens)
          : 0;
      }

      const running = kind === "shadow" ? await startShadow(org) : await startCostTest(org);
      await inParallel(200, 8, send);
      const { spend } = await settled(org, running, kind === "shadow" ? 200 : 0);
      await org.act(running, "complete", { winner: running.variants[1].name });
      let truth = -spend;
      for (let day = 0; day < 30; day++) {
        // Anthropic's API has no `n`.
        const calls = [...Array(8).fill({}), { n: 2 }, { n: 2 }, { fails: true }];
        for (const saved of await inParallel(calls.length, 4, (user) => send(user, calls[user])))
          truth += saved;
        await server.passTime(DAY_MS);
      }

      const report = await org.read(running, "rollout");
      expect(report).toMatchObject({ served: 270, missed: 60, errors: 30 });
      expect(report.saved.trial_usd).toBeCloseTo(spend, 9);
      expect(report.saved.lower_usd).toBeLessThan(truth);
      expect(report.saved.upper_usd).toBeGreaterThan(truth);
      // A live test compares different users, drawn anew in each run, so its range is far wider.
      const widest = (kind === "live" ? 4 : 0.25) * (truth + spend);
      expect(report.saved.upper_usd - report.saved.lower_usd).toBeLessThan(widest);
      expect((await org.get("/savings/total")).saved).toEqual(report.saved);
    },
  );
});
