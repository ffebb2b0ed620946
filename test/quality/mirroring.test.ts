import { parse } from "csv-parse/sync";
import { beforeEach, describe, expect, test } from "vitest";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { twoVariants } from "../support/organization";
import { DATABASES, useProduct } from "../support/product";
import {
  ask,
  askAll,
  comparisonOf,
  furnishQuality,
  question,
  replay,
  settled,
  startShadow,
} from "../support/quality";
import { failing } from "../support/samples";
import { useStrictProviders } from "../support/strict";
import { inParallel, until } from "../support/wait";

const messages = [{ role: "user", content: question(4) }];
const CALLS = {
  "/chat/completions": { messages, user: "u", store: true },
  "/completions": { prompt: question(4), user: "u" },
  "/responses": { input: question(4), user: "u" },
  "/messages": { messages, max_tokens: 50, metadata: { user_id: "u" } },
};
const EVERY_CALL = Object.entries(CALLS).flatMap(([path, body]) =>
  [false, true].map((stream) => [path, { ...body, model: "large", stream }]),
);

describe.each(DATABASES)("on the %s database, a shadow test", (database) => {
  const product = useProduct({ database });
  let org, provider, app;
  beforeEach(async () => {
    ({ org, provider } = product);
    app = await furnishQuality(product);
  });
  const callsTo = (model) => provider.calls.filter(({ body }) => body.model === model);
  const skipsOf = (running, count) =>
    until(`${count} skips are counted`, async () => {
      const { exclusions } = await org.read(running, "health");
      return exclusions.reduce((sum, { calls }) => sum + calls, 0) >= count && exclusions;
    });

  test("shows its calls in the rollup, the results and the exports, and apart in Analytics", async () => {
    await org.patch("/organization", { credit_balance: 50 });
    const key = await org.addKey({ budget: 10 });
    const running = await startShadow(org, { models: ["small", "other"], judge: { model: "JUDGE" } });
    // The call without a user goes first, since its pairs are not among those that can be waited for.
    const replies = [await ask(key, 2, { user: undefined }), ...(await askAll(key, 30)), await ask(key, 1)];
    expect(replies.map(({ variant, headers }) => [variant, headers.get("x-nr-model")])).toEqual(
      Array(32).fill([null, "large"]),
    );
    const analysis = await settled(org, running, 62);

    const rollup = await org.read(running);
    const [large, small, other] = [111e-6, 37e-6, 55.5e-6];
    expect(rollup.metrics).toMatchObject(
      Object.entries({ large, small, other }).map(([variant_name, cost]) => ({
        variant_name,
        requests: 31,
        units: 30,
        total_cost: expect.closeTo(31 * cost, 5),
      })),
    );
    expect(rollup.unkeyed_metrics.map(({ requests }) => requests)).toEqual([1, 1, 1]);
    const controls = await org.read(running, "results", { variant: "large" });
    expect(controls.data.map(({ id }) => id).sort()).toEqual(replies.map(({ id }) => id).sort());
    expect((await org.read(running, "results")).data).toHaveLength(96);
    const { points } = await org.read(running, "timeline");
    expect(points.reduce((sum, { requests }) => sum + requests, 0)).toBe(93);

    const exported = async (level) =>
      parse(await org.read(running, "export", { level }), { columns: true, bom: true });
    expect(await exported("requests")).toHaveLength(96);
    expect(await exported("units")).toHaveLength(60);
    const pairs = await exported("pairs");
    expect(pairs).toHaveLength(64);
    expect(
      pairs.filter(({ counted, variant_name }) => counted === "true" && variant_name === "small"),
    ).toMatchObject(
      Array(31).fill({
        cost_control: "0.000111",
        cost_challenger: "0.000037",
        mismatch_rate_challenger: "1",
        judge_status: "counted",
        judgment: "0",
      }),
    );

    const { totals, test_calls } = await org.get("/analytics");
    const judgeCalls = callsTo("judge").length;
    expect([totals.requests, test_calls.shadow.requests, test_calls.judge.requests]).toEqual([
      32,
      64,
      judgeCalls,
    ]);
    expect((await org.get("/requests?purpose=judge&limit=1000")).data).toHaveLength(judgeCalls);
    expect((await org.get("/requests")).data).toHaveLength(32);
    const spend = 32 * (small + other) + judgeCalls * small;
    expect(analysis.spend).toBeCloseTo(spend, 9);
    expect((await org.get("/organization")).credit_balance).toBeCloseTo(50 - spend - 32 * large, 9);
    expect((await org.get("/keys")).find(({ id }) => id === key.id).spend).toBeCloseTo(32 * large, 9);
  });

  if (database !== DATABASES.at(-1)) return;

  test.each(["answer", "fail", "give 429", "hang"])(
    "leaves real replies as they are while challenger and judge %s",
    async (behaviour) => {
      const same = (text) => text.replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, "id");
      const sendAll = () =>
        Promise.all(EVERY_CALL.map(async ([path, body]) => same((await app.post(path, body)).text)));
      const before = await sendAll();
      const hanging = [];
      const script = {
        fail: failing,
        "give 429": (_call, response) =>
          respond(response, { error: { message: "Slow down" } }, 429, { "retry-after": "60" }),
        hang: (_call, response) => hanging.push(response),
      }[behaviour];
      if (script) for (const model of ["small", "judge"]) provider.on(model, script);
      const running = await startShadow(org, { models: ["small", "other"], judge: { model: "judge" } });

      // The replies are whole while a hanging challenger has not answered at all.
      expect(await sendAll()).toEqual(before);
      await until(
        "the other challenger is counted",
        async () => comparisonOf(await org.read(running, "analysis"), "error_rate", "other")?.samples === 8,
      );
      expect(await sendAll()).toEqual(before);

      if (behaviour === "give 429") {
        expect(await skipsOf(running, 16)).toMatchObject([
          { reason: "provider_rate_limited", variant_name: "small", calls: 16 },
        ]);
        expect(callsTo("small").length).toBeLessThanOrEqual(8);
      } else if (behaviour === "hang") {
        await until("every copy has come", () => callsTo("small").length === 16);
        expect(comparisonOf(await org.read(running, "analysis"), "error_rate", "small").samples).toBe(0);
      } else {
        const errors = await until("every copy is counted", async () => {
          const comparison = comparisonOf(await org.read(running, "analysis"), "error_rate", "small");
          return comparison.samples === 16 && comparison;
        });
        expect(errors.mean).toBe(behaviour === "fail" ? 1 : 0);
        expect(callsTo("small").filter(({ body }) => body.stream)).toHaveLength(8);
        expect(
          callsTo("small").filter(
            ({ path, body }) => body.store || (path === "/v1/responses" && body.store !== false),
          ),
        ).toEqual([]);
      }
      await org.act(running, "complete");
      for (const response of hanging) response.destroy();
    },
  );

  test("reads streamed and buffered answers alike on every endpoint", async () => {
    provider.on("small", (call, response) =>
      respond(response, answerFor(call, { text: " CLEARLY, 4 doubled is 8.\n" })),
    );
    const running = await startShadow(org, { models: ["small", "other"] });
    for (const [path, body] of EVERY_CALL) await app.post(path, body);
    const analysis = await settled(org, running, 16);
    expect(comparisonOf(analysis, "mismatch_rate", "small")).toMatchObject({ samples: 8, mean: 0 });
    expect(comparisonOf(analysis, "mismatch_rate", "other")).toMatchObject({ samples: 8, mean: 1 });
  });

  test("skips what could have an effect, what a fallback answered and what was abandoned, and says so", async () => {
    const models = await org.get("/models");
    for (const name of ["large", "small"])
      await org.patch(`/models/${models.find((model) => model.name === name).id}`, { fallbacks: ["other"] });
    const running = await startShadow(org);
    await app.post("/responses", { model: "large", input: "Hi", user: "u", tools: [{ type: "web_search" }] });
    await app.post("/responses", { model: "large", input: "Hi", user: "u", conversation: "conv_1" });
    provider.on("large", failing);
    await ask(app, 1);
    const leaving = new AbortController();
    provider.on("large", () => leaving.abort());
    await app.chat("large", { user: "u" }, { signal: leaving.signal }).catch(() => {});
    expect((await skipsOf(running, 4)).map(({ reason, field }) => [reason, field]).sort()).toEqual([
      ["abandoned", null],
      ["answered_by_fallback", null],
      ["outside_effect", "conversation"],
      ["outside_effect", "tools.web_search"],
    ]);
    expect(callsTo("small")).toEqual([]);

    // A copy that fails tries no fallback.
    provider.reset();
    provider.on("small", failing);
    await ask(app, 2);
    await settled(org, running, 1);
    expect((await org.read(running, "analysis")).coverage.share).toBe(0.2);
    expect(callsTo("other")).toEqual([]);
  });

  test("gives a challenger no win for the control's 429, as it takes no loss for its own", async () => {
    provider.on("large", (_call, response) => respond(response, { error: { message: "Slow down" } }, 429));
    const running = await startShadow(org, { judge: { model: "judge" } });
    await ask(app, 1);
    expect(await skipsOf(running, 1)).toMatchObject([{ reason: "provider_rate_limited", calls: 1 }]);
    expect(callsTo("small")).toEqual([]);
  });

  test("shows the judge the control's prompt template, as a live test does, and probes calls that all end alike", async () => {
    const { id } = await org.post("/prompts", { name: "Sums" });
    const version = await org.post(`/prompts/${id}/versions`, { content: question("{{number}}") });
    await org.patch(`/prompts/${id}`, { active_version_id: version.id });
    const judge = { model: "judge", share: 1 };
    const fields = { model: "large", assignment_unit: "end_user", variants: twoVariants("large", "large") };
    const tests = [await startShadow(org, { judge }), await org.startTest({ ...fields, judge })];
    await inParallel(120, 24, (index) =>
      ask(app, index, {
        messages: [{ role: "user", content: "Go on." }],
        nrouter_prompt_template_id: id,
        nrouter_prompt_variables: { number: index + 1 },
      }),
    );
    for (const running of tests) {
      const { trusted, probes, probes_caught } = await until("every call is judged", async () => {
        const record = (await settled(org, running)).judge;
        return record.judged === 120 && record;
      });
      expect([trusted, probes_caught]).toEqual([true, probes]);
    }
  });

  test("holds for a copy the input that the control's provider counted", async () => {
    for (const model of ["large", "small"])
      provider.on(model, (call, response) => respond(response, answerFor(call, { input: 200_000 })));
    const running = await startShadow(org, { spend_limit: 0.1 });
    await ask(app, 1, { max_tokens: 5 });
    expect(await skipsOf(running, 1)).toMatchObject([{ reason: "spend_limit" }]);
    expect(callsTo("small")).toEqual([]);
  });

  describe("on strict hosts", () => {
    const hosts = useStrictProviders();
    const startOn = async (control, challenger) => {
      await hosts.addModels(org, [...new Set([control, challenger])]);
      const variants = [control, challenger].map((model, place) => ({ name: `v${place}`, model }));
      return startShadow(org, { model: control, variants });
    };

    test("leaves out of a copy the metadata that only a stored call may have", async () => {
      const running = await startOn("gpt-4.1", "gpt-4.1");
      await app.chat("gpt-4.1", { user: "u", store: true, metadata: { team: "a" } });
      await settled(org, running, 1);
      expect(hosts.refusals()).toEqual([]);
    });

    test("fits a replayed line to the control as to a challenger", async () => {
      const running = await startOn("gpt-5-mini", "claude-haiku-4-5");
      await replay(org, running, [{ model: "gpt-4.1", messages, max_tokens: 2000, temperature: 0.2 }]);
      await settled(org, running, 1);
      expect(hosts.refusals()).toEqual([]);
    });
  });

  test("mirrors what its control was to serve, beside a live test and another shadow test, for its share of units", async () => {
    const all = await startShadow(org, { model: null });
    const live = await org.startTest({
      model: "large",
      assignment_unit: "end_user",
      variants: twoVariants("large", "other"),
    });
    const half = await startShadow(org, { traffic_percentage: 0.5 });
    expect([live.shadowed_by, half.shadowed_by]).toEqual([null, null]);
    const replies = [...(await askAll(app, 100)), ...(await askAll(app, 100))];
    const onLarge = replies.filter(({ variant }) => variant === "control").length;
    expect((await settled(org, all, onLarge)).pairs).toBe(onLarge);
    await until("each unit in the share has both of its calls", async () => {
      const [control] = (await org.read(half)).metrics;
      return control.units > 0 && control.requests === 2 * control.units;
    });
    await settled(org, half, 1);
    const [{ requests, units }] = (await org.read(half)).metrics;
    expect(requests).toBe(2 * units);
    expect(requests).toBeLessThan(onLarge);
    expect((await org.read(live, "results")).total).toBe(200);

    // Rolled out, it takes only what it would have mirrored.
    await org.act(live, "complete");
    await org.act(all, "complete", { winner: "small" });
    const servedFor = async (model) => (await app.chat(model)).headers.get("x-nr-model");
    expect([await servedFor("large"), await servedFor("other")]).toEqual(["small", "other"]);
  });

  test("gives a challenger on the control's own model no credit for the cache that the control has warmed", async () => {
    await org.addModels(provider.url, "openai", { cached: {} });
    provider.on("cached", (call, response) => {
      const cached_tokens = call.body.temperature === 0 ? 1000 : 0;
      const answer = answerFor(call, { input: 1000, output: 10 });
      respond(response, { ...answer, usage: { ...answer.usage, prompt_tokens_details: { cached_tokens } } });
    });
    const variants = [
      { name: "today", model: "cached" },
      { name: "cold", model: "cached", config_override: { temperature: 0 } },
    ];
    const running = await startShadow(org, { model: "cached", variants });
    await app.chat("cached", { user: "u" });
    const analysis = await settled(org, running, 1);
    expect(comparisonOf(analysis, "cost")).toMatchObject({ control_mean: 0.0021, mean: 0.0021 });
    expect(analysis.spend).toBe(0.0003);
  });

  test("holds only so many copies for a challenger that hangs, and goes on with the others", async () => {
    const hanging = [];
    provider.on("small", (_call, response) => hanging.push(response));
    const running = await startShadow(org, { models: ["small", "other"], spend_limit: 1000 });
    const content = "x".repeat(1024 * 1024);
    for (let number = 1; number <= 14; number++) {
      await ask(app, number, { messages: [{ role: "user", content }] });
      await until("the other challenger has it", () => callsTo("other").length === number);
    }
    expect(await skipsOf(running, 4)).toMatchObject([
      { reason: "mirrors_busy", variant_name: "small", calls: 4 },
    ]);
    await org.act(running, "complete");
    for (const response of hanging) response.destroy();
  });

  test.each([
    [
      {
        variants: [
          { name: "a", model: "large", config_override: { temperature: 0 } },
          { name: "b", model: "small" },
        ],
      },
      "takes no overrides",
    ],
    [{ judge: { model: "nobody" } }, "nobody, is not in the catalogue"],
    [{ goal: { safeguards: [{ metric: "thumbs_up" }] } }, "thumbs_up, which a shadow test does not have"],
    [{ goal: { safeguards: [{ metric: "judge_preference" }] } }, "needs a judge"],
    [{ keep_samples_days: 91 }, "must be from 0 to 90"],
  ])("is refused with %j", async (fields, message) => {
    await expect(startShadow(org, fields)).rejects.toThrow(message);
  });

  test("has defaults of its own, which follow its judge while it is a draft", async () => {
    const variants = ["large", "small"].map((model) => ({ name: model, model, weight: 70 }));
    const draft = await org.createTest({ kind: " Shadow", variants });
    const free = [
      { metric: "error_rate", margin: 0.02 },
      { metric: "invalid_rate", margin: 0.02 },
    ];
    expect(draft).toMatchObject({
      kind: "shadow",
      judge: null,
      spend_limit: 10,
      keep_samples_days: 0,
      goal: { planned_units: 500, safeguards: free },
    });
    expect(await org.act(draft, "update", { judge: { model: "judge" } })).toMatchObject({
      judge: { model: "judge", rubric: null, share: 1 },
      goal: { safeguards: [...free, { metric: "judge_preference", margin: 0.05 }] },
    });
    expect(await org.act(draft, "update", { judge: null })).toMatchObject({
      judge: null,
      goal: { safeguards: free },
    });
    await org.act(draft, "start");
    await expect(org.act(draft, "pause", { mode: "freeze" })).rejects.toThrow("serves no calls");
  });
});
