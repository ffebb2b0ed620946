import { beforeEach, expect, test } from "vitest";
import { startCostTest } from "../support/audience";
import { ledger, settled } from "../support/ledger";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { failWith } from "../support/streams";
import { inParallel, until } from "../support/wait";

const product = useProduct({ ownClock: true });
let org, provider, server, app;

beforeEach(async () => {
  ({ org, provider, server } = product);
  await org.addModels(provider.url, "openai", {
    spare: {},
    large: { fallbacks: ["spare"] },
    hasty: { fallbacks: ["spare"], timeout_ms: 200 },
  });
  app = await org.addKey();
});

const callsTo = (model) => provider.calls.filter(({ body }) => body.model === model).length;
const servedBy = async (model = "large") => (await app.chat(model)).headers.get("x-nr-model");
const answerWell = (call, response) => respond(response, answerFor(call));

test("with a provider that hangs, only the first calls wait, and the rest count as unanswered", async () => {
  provider.on("hasty", () => {});
  const running = await startCostTest(
    org,
    {},
    { assignment_unit: "request", variants: twoVariants("hasty", "hasty") },
  );
  const replies = await inParallel(320, 4, () => app.chat("large"));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
  // Five failures, and those that were under way by then. A slow run may try again now and then.
  expect(callsTo("hasty")).toBeLessThanOrEqual(12);
  expect(server.output).toContain("A model is failing");
  expect(
    (await org.read(running, "analysis")).comparisons.find(({ metric }) => metric === "error_rate"),
  ).toMatchObject({ mean: 1, control_mean: 1 });
  expect((await org.get(`/requests/${replies.at(-1).id}`)).attempts).toMatchObject([
    { model: "hasty", reason: "cooling_down" },
    { model: "spare" },
  ]);
});

test("one call tries the model again now and then, and a success ends the cool-down", async () => {
  provider.on("large", failWith(500));
  await inParallel(8, 1, () => servedBy());
  expect(callsTo("large")).toBe(5);
  await server.passTime(10_000);
  await inParallel(8, 8, () => servedBy());
  expect(callsTo("large")).toBe(6);

  provider.on("large", answerWell);
  expect(await servedBy()).toBe("spare");
  await server.passTime(10_000);
  expect([await servedBy(), await servedBy()]).toEqual(["large", "large"]);
});

test("failures that are not in a row, and callers' own mistakes, start no cool-down", async () => {
  provider.on("large", (call, response) =>
    (callsTo("large") % 5 ? failWith(500) : answerWell)(call, response),
  );
  await inParallel(15, 1, () => servedBy());
  provider.on("large", failWith(400));
  await inParallel(10, 1, () => servedBy());
  expect(callsTo("large")).toBe(25);
});

test("a 429 with Retry-After keeps calls away for that long, unless the fallback fails too", async () => {
  provider.on("large", failWith(429, { "retry-after": "120" }));
  await servedBy();
  provider.on("large", answerWell);
  await server.passTime(100_000);
  expect([await servedBy(), callsTo("large")]).toEqual(["spare", 1]);
  provider.on("spare", failWith(404));
  expect(await servedBy()).toBe("large");
});

test("when the caller of a trial leaves at once, the next call tries the model", async () => {
  provider.on("large", failWith(429, { "retry-after": "1" }));
  await servedBy();
  await server.passTime(1000);
  const leaving = new AbortController();
  provider.on("large", () => leaving.abort());
  await app.chat("large", {}, { signal: leaving.signal }).catch(() => {});
  await org.rows(2);
  provider.on("large", answerWell);
  expect(await servedBy()).toBe("large");
});

test.each([
  [10_000, "spare"],
  [0, "large"],
])("after five callers have given up on a wait of %i ms, the next is served by %s", async (ms, model) => {
  provider.on("large", () => {});
  const leaving = new AbortController();
  const calls = inParallel(5, 5, () => app.chat("large", {}, { signal: leaving.signal }).catch(() => {}));
  await until("the provider has the calls", () => callsTo("large") === 5);
  await server.passTime(ms);
  leaving.abort();
  await calls;
  await org.rows(5);
  provider.on("large", answerWell);
  expect(await servedBy()).toBe(model);
});

test.each(["end", "resetAndDestroy"])(
  "a used connection that the provider closes with %s is no error",
  async (close) => {
    const used = new WeakSet();
    provider.on("spare", (call, response) => {
      if (used.has(response.socket)) return response.socket[close]();
      used.add(response.socket);
      answerWell(call, response);
    });
    const replies = await inParallel(40, 2, (index) => app.chat("spare", { stream: index % 3 === 0 }));
    expect(callsTo("spare")).toBeGreaterThan(40);
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
    expect(new Set((await org.rows(40)).map(({ success, fallback }) => success && !fallback))).toEqual(
      new Set([true]),
    );
  },
);

test("usage that a failed attempt reported is charged, apart from the cost of the model that served", async () => {
  await org.patch("/organization", { credit_balance: 1 });
  const usage = { input_tokens: 1000, output_tokens: 0, total_tokens: 1000 };
  provider.on("large", (_call, response) =>
    respond(response, [{ type: "response.failed", response: { error: { message: "Overloaded" }, usage } }]),
  );
  const { id } = await app.post("/responses", { model: "large", input: "Hi", stream: true });
  expect(await org.get(`/requests/${id}`)).toMatchObject({
    cost: 0.000074,
    estimated_cost: 0.002,
    attempts: [{ cost: 0.002 }, { cost: 0.000074 }],
  });
  expect((await org.get("/organization")).credit_balance).toBe(0.997926);
  if (server.databaseUrl) expect(await ledger(server.databaseUrl, org.id)).toEqual(settled(1));
});

test("usage in a buffered reply that is no answer is charged too", async () => {
  provider.on("large", (_call, response) =>
    respond(response, {
      choices: [{ finish_reason: "error" }],
      usage: { prompt_tokens: 1000, completion_tokens: 0 },
    }),
  );
  expect(await org.get(`/requests/${(await app.chat("large")).id}`)).toMatchObject({
    cost: 0.000074,
    estimated_cost: 0.002,
  });
});
