import { beforeEach, expect, test } from "vitest";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import {
  answering,
  askAll,
  comparisonOf,
  fairJudge,
  furnishQuality,
  judgeBy,
  saying,
  settled,
  spread,
  startShadow,
} from "../support/quality";
import { failing } from "../support/samples";
import { until } from "../support/wait";

const product = useProduct();
let org, provider, app;
beforeEach(async () => {
  ({ org, provider } = product);
  app = await furnishQuality(product);
});

const judge = { model: "judge" };
const judgeCalls = () => provider.calls.filter(({ body }) => body.model === "judge");
const wrongWithin = (from, to) => (number) => spread(number) < from || spread(number) >= to;

test("1,500 simulated users who never rate show that an equal challenger wins, and that one 20 points worse is harmful", async () => {
  // The equal one is better on a tenth of the calls and worse on another. Elsewhere it mostly says the same words.
  provider.on("large", answering("Clearly,", wrongWithin(0, 0.1)));
  provider.on("small", answering("Clearly,", wrongWithin(0.1, 0.2)));
  provider.on("other", answering("Clearly,", wrongWithin(0, 0.3)));
  const [equal, worse] = [
    await startShadow(org, { judge }),
    await startShadow(org, { judge, models: ["other"] }),
  ];
  const replies = await askAll(app, 1500);
  expect(new Set(replies.map(({ text }) => JSON.parse(text).model))).toEqual(new Set(["large"]));

  const won = await settled(org, equal, 1500);
  expect(won).toMatchObject({
    verdict: { status: "winner", variant: "small" },
    judge: { trusted: true, failed: 0, order_agreement: 1 },
  });
  expect(comparisonOf(won, "cost").lift).toBeCloseTo(-2 / 3, 9);
  expect(comparisonOf(won, "judge_preference").difference).toBeCloseTo(0, 2);
  const lost = await settled(org, worse, 1500);
  expect(lost.verdict).toMatchObject({ status: "harmful", variant: "other" });
  expect(comparisonOf(lost, "judge_preference").difference).toBeCloseTo(-0.2, 2);
});

test("the wins from an outage of the control hide no worse answers", async () => {
  provider.on("small", answering("Clearly,", wrongWithin(0, 0.2)));
  const running = await startShadow(org, {
    judge,
    goal: { safeguards: [{ metric: "judge_preference", margin: 0.1 }] },
  });
  await askAll(app, 200);
  provider.on("large", failing);
  await askAll(app, 100, { from: 201 });
  const analysis = await settled(org, running, 300);
  expect(comparisonOf(analysis, "judge_preference").difference).toBeCloseTo(0.2, 2);
  expect(analysis.verdict.status).not.toBe("winner");
  expect(analysis.verdict.summary).toContain("the control failed do not count as wins");
});

let flips = 0;
test.each([
  [
    "always picks the first answer",
    saying('{"reason":"","better":"first"}'),
    /another (call|question)|off-topic|probes/,
  ],
  ["always ties", judgeBy(() => 1), /another (call|question)|off-topic|probes/],
  [
    "flips a coin",
    (call, response) =>
      saying(JSON.stringify({ better: spread((++flips) ** 2) < 0.5 ? "first" : "second" }))(call, response),
    /another (call|question)|off-topic|probes/,
  ],
  ["sees only off-topic answers", judgeBy(({ onTopic }) => onTopic), /damaged|sensitiv|small errors/],
  ["answers in prose", saying("The first answer reads better to me."), /read/],
  ["times out", () => {}, /answer|repl/],
])(
  "a judge that %s makes no winner of a worse challenger, and the verdict says why",
  async (name, script, why) => {
    // The rest of the answers are the same words, so that no margin is too tight for a judge that misses every loss.
    provider.on("small", answering("Clearly,", wrongWithin(0, 0.2)));
    provider.on("judge", script);
    if (name === "times out") {
      const [{ id }] = (await org.get("/models?search=judge")).data;
      await org.patch(`/models/${id}`, { timeout_ms: 1000 });
    }
    const running = await startShadow(org, {
      judge,
      goal: { safeguards: [{ metric: "judge_preference", margin: 0.1 }] },
    });
    await askAll(app, 200);
    const { verdict, judge: report } = await settled(org, running, 200);
    expect(verdict.status).not.toBe("winner");
    expect(verdict.summary).toMatch(/judge/);
    expect(verdict.summary).toMatch(why);
    expect(report.trusted).toBe(name === "sees only off-topic answers");
    if (report.trusted) return expect(report.sensitivity).toBe(0);

    const calls = judgeCalls().length;
    await askAll(app, 10, { from: 201 });
    await settled(org, running, 210);
    expect(judgeCalls()).toHaveLength(calls);
  },
);

test("while a judge lags, the ties that needed no judge are not counted ahead of it", async () => {
  provider.on(
    "small",
    answering("Clearly,", (number) => number <= 30 || number % 4 !== 1),
  );
  const running = await startShadow(org, {
    judge,
    goal: { safeguards: [{ metric: "judge_preference", margin: 0.1 }] },
  });
  await askAll(app, 30);
  expect((await settled(org, running, 30)).judge.trusted).toBe(true);

  const held = [];
  provider.on("judge", (call, response) => held.push([call, response]));
  await askAll(app, 1, { from: 33 });
  await until("the judge is asked", () => held.length > 0);
  await askAll(app, 199, { from: 34 });
  const lagging = await until("every pair is in", async () => {
    const analysis = await org.read(running, "analysis");
    return analysis.pairs === 230 && analysis;
  });
  expect(lagging.pending).toBe(200);
  expect(comparisonOf(lagging, "judge_preference").samples).toBe(30);
  expect(lagging.verdict.status).not.toBe("winner");
  expect(lagging.verdict.summary).toMatch(/judge/);

  provider.on("judge", fairJudge);
  for (const [call, response] of held) fairJudge(call, response);
  expect(comparisonOf(await settled(org, running, 230), "judge_preference").difference).toBeCloseTo(
    -50 / 230,
    9,
  );
});

const SCHEMA = {
  type: "object",
  properties: { n: { type: "integer" } },
  required: ["n"],
  additionalProperties: false,
};
const asksForJson = { response_format: { type: "json_schema", json_schema: { name: "n", schema: SCHEMA } } };

test.each(["live", "shadow"])(
  "JSON that is broken a quarter of the time is harmful under the default goal of a %s test",
  async (kind) => {
    let count = 0;
    provider.on("large", saying('{"n":1}'));
    provider.on("small", (call, response) =>
      respond(response, answerFor(call, { text: ['{"n":', '{"n":"1"}'][++count % 8] ?? '{"n":1}' })),
    );
    const running = await org.startTest({
      kind,
      model: "large",
      assignment_unit: "end_user",
      streaming: "measure",
      variants: twoVariants("large", "small"),
    });
    await askAll(app, 200, asksForJson);
    await askAll(app, 200, { ...asksForJson, from: 201, stream: true });
    const analysis = await until("every answer is checked", async () => {
      const read = await org.read(running, "analysis");
      const { samples = 0, control_samples = 0 } = comparisonOf(read, "invalid_rate") ?? {};
      return (kind === "live" ? samples + control_samples : samples) === 400 && read;
    });
    expect(analysis.verdict).toMatchObject({
      status: "harmful",
      failed_safeguards: [{ metric: "invalid_rate" }],
    });
    expect(comparisonOf(analysis, "invalid_rate")).toMatchObject({
      control_mean: 0,
      mean: expect.closeTo(0.25, 1),
    });
    expect(analysis.variants.map(({ rated_share }) => rated_share ?? 0)).toEqual([0, 0]);
  },
);

test("in a live test, the judge finds the variant whose answers are wrong, and its calls are no results", async () => {
  provider.on("small", answering("Well,", wrongWithin(0, 0.4)));
  const running = await org.startTest({
    model: "large",
    assignment_unit: "end_user",
    variants: twoVariants("large", "small"),
    judge: { ...judge, share: 1 },
  });
  expect(running.goal.safeguards.map(({ metric }) => metric)).toEqual([
    "error_rate",
    "judge_pass",
    "invalid_rate",
  ]);
  await askAll(app, 300);
  await until("all are judged", async () => (await org.read(running, "analysis")).judge.judged === 300);
  const analysis = await settled(org, running);
  expect(analysis).toMatchObject({
    pairs: null,
    judge: { trusted: true, sensitivity: 1 },
    verdict: { status: "harmful" },
  });
  expect(comparisonOf(analysis, "judge_pass").control_mean).toBe(1);
  expect((await org.read(running, "results", { limit: 1000 })).data).toHaveLength(300);
});
