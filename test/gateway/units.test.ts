import { beforeEach, expect, test } from "vitest";
import { HELLO, twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { inParallel } from "../support/wait";

const product = useProduct();
let org, app;

beforeEach(async () => {
  ({ org } = product);
  await org.addModels(product.provider.url, "openai", { asked: {}, large: {}, small: {} });
  app = await org.addKey();
});

const start = (fields) =>
  org.startTest({
    model: "asked",
    assignment_unit: "end_user",
    variants: twoVariants("large", "small"),
    ...fields,
  });
const variantsOf = (count, from = 0) =>
  inParallel(count, 8, async (index) => (await app.chat("asked", { user: `user-${from + index}` })).variant);

test("an end user is the same unit on every endpoint, and a number is its digits", async () => {
  const running = await start();
  await app.chat("asked", { user: 42 });
  await app.chat("asked", { safety_identifier: "42" });
  await app.post("/completions", { model: "asked", prompt: "Hi", user: "42" });
  await app.post("/responses", { model: "asked", input: "Hi", user: "42" });
  await app.post("/messages", {
    model: "asked",
    max_tokens: 5,
    messages: HELLO,
    metadata: { user_id: "42" },
  });
  expect((await org.read(running)).metrics).toMatchObject([{ units: 1, requests: 5 }]);
});

test("a custom unit comes from its header, and a call without one is kept apart", async () => {
  const running = await start({ assignment_unit: "custom" });
  await inParallel(6, 2, (index) =>
    app.chat("asked", { user: `user-${index}` }, { headers: { "x-nr-assignment-key": "né" } }),
  );
  await app.chat("asked", { user: "someone" });
  expect(await org.read(running)).toMatchObject({
    metrics: [{ units: 1, requests: 6 }],
    unkeyed_metrics: [{ units: null, requests: 1 }],
  });
  expect((await org.read(running, "results", { limit: 2 })).data).toMatchObject([
    { unkeyed: true, unit: null },
    { unkeyed: false, unit: "né" },
  ]);
});

test("by request, one caller meets both variants", async () => {
  await start({ assignment_unit: "request" });
  expect(
    new Set(await inParallel(40, 8, async () => (await app.chat("asked", { user: "one" })).variant)).size,
  ).toBe(2);
});

test("while frozen, known users keep their variant and new ones are served as sent", async () => {
  const running = await start();
  const before = await variantsOf(30);
  expect(await org.act(running, "pause", { mode: "freeze" })).toMatchObject({
    status: "paused",
    frozen: true,
  });
  expect(await variantsOf(30)).toEqual(before);
  expect(await variantsOf(10, 30)).toEqual(Array(10).fill(null));
  expect(product.provider.calls.at(-1).body.model).toBe("asked");
  expect((await org.read(running, "results")).total).toBe(60);
  expect(await org.read(running, "assignment", { unit: "user-30" })).toEqual({ variant: null });
  await org.act(running, "pause");
  expect(await variantsOf(5)).toEqual(Array(5).fill(null));
});

test("a rollout gives every call, streams too, the winner's model, overrides and prompt", async () => {
  const template = await org.post("/prompts", { name: "Brief" });
  const version = await org.post(`/prompts/${template.id}/versions`, { content: "Be brief" });
  const winner = {
    model: "small",
    config_override: { temperature: 0.1 },
    prompt_template_id: template.id,
    prompt_version_id: version.id,
  };
  const running = await start({ traffic_percentage: 0.1, variants: twoVariants("large", winner) });
  await org.act(running, "complete", { winner: "challenger" });
  await inParallel(20, 4, (index) => app.chat("asked", { user: `user-${index}`, stream: index % 2 === 0 }));
  expect(product.provider.calls.map(({ body }) => body)).toMatchObject(
    Array(20).fill({
      model: "small",
      temperature: 0.1,
      messages: [{ role: "system", content: "Be brief" }, ...HELLO],
    }),
  );
  expect((await org.read(running)).results_recorded).toBe(false);
  await org.act(running, "end_rollout");
  expect((await app.chat("asked")).headers.get("x-nr-model")).toBe("asked");
});

test("a ramp moves nobody", async () => {
  const running = await start({ traffic_percentage: 0.3 });
  const before = await variantsOf(100);
  await org.act(running, "ramp", { traffic_percentage: 1 });
  const after = await variantsOf(100);
  expect(new Set(before)).toEqual(new Set([null, "control", "challenger"]));
  expect(after).toEqual(before.map((variant) => variant ?? expect.any(String)));
});

test("a change of split leaves old rows untouched, and keeps the test's place", async () => {
  const running = await start({ name: "Split" });
  const later = await start();
  await variantsOf(30);
  const rows = await org.read(running, "results");
  const next = await org.act(running, "resplit", { weights: { control: 0.1, challenger: 0.9 } });
  await variantsOf(30);
  expect(next).toMatchObject({ name: "Split (2)", status: "running", previous_test_id: running.id });
  expect(await org.read(running, "results")).toEqual(rows);
  expect((await org.read(next, "results")).total).toBe(30);
  expect(await org.read(later)).toMatchObject({ shadowed_by: next.id, results_recorded: false });
});
