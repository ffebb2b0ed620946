import { beforeEach, expect, test } from "vitest";
import { startCostTest, THIRD_OF_THE_PRICE, visit } from "../support/audience";
import { useProduct } from "../support/product";

const HOUR = 3_600_000;
const product = useProduct({ ownClock: true });
let org, app;

beforeEach(async () => {
  ({ org } = product);
  await org.addModels(product.provider.url, "openai", THIRD_OF_THE_PRICE);
  app = await org.addKey();
});

const passHours = (hours) => product.server.passTime(hours * HOUR);

const WAYS_TO_GET_NO_CALLS = {
  "behind an older test": async () => {
    const older = await startCostTest(org, {}, { model: null });
    return () => org.act(older, "complete");
  },
  "with Prompts off": async () => {
    await org.patch("/organization", { prompts_enabled: false });
    return () => org.patch("/organization", { prompts_enabled: true });
  },
};

test.each(Object.keys(WAYS_TO_GET_NO_CALLS))(
  "a day spent %s does not count toward min_hours",
  async (way) => {
    const letCallsIn = await WAYS_TO_GET_NO_CALLS[way]();
    const waiting = await startCostTest(org, { min_hours: 24 });
    await passHours(25);
    expect((await org.read(waiting, "analysis")).hours_running).toBe(0);

    await letCallsIn();
    await visit(app, { users: 300 });
    await passHours(1);
    const early = await org.read(waiting, "analysis");
    expect(early.hours_running).toBeCloseTo(1, 1);
    expect(early.verdict).toMatchObject({ status: "collecting", open: [{ reason: "min_hours" }] });

    await passHours(23);
    expect((await org.read(waiting, "analysis")).verdict.status).not.toBe("collecting");
  },
);

test("the clock stops for a pause, a share of zero and an older test that resumes, and runs while frozen", async () => {
  const older = await startCostTest(org);
  await org.act(older, "pause");
  const running = await startCostTest(org);
  const hours = [];
  for (const change of [
    () => org.act(running, "pause"),
    () => org.act(running, "start"),
    () => org.act(running, "ramp", { traffic_percentage: 0 }),
    () => org.act(running, "ramp", { traffic_percentage: 1 }),
    () => org.act(older, "start"),
    () => org.act(older, "pause"),
    () => org.act(running, "pause", { mode: "freeze" }),
    () => org.act(running, "complete"),
  ]) {
    await change();
    await passHours(1);
    hours.push(Math.round((await org.read(running, "analysis")).hours_running));
  }
  expect(hours).toEqual([0, 1, 1, 2, 2, 3, 4, 4]);
});

test.each([
  ["complete", {}],
  ["complete", { winner: "challenger" }],
  ["resplit", { weights: { control: 0.3, challenger: 0.7 } }],
])("after %s %j, the verdict stands", async (action, body) => {
  const solved = await org.post("/metrics", { name: "solved", kind: "rate", better: "higher" });
  const running = await startCostTest(org, { metric: "solved", safeguards: [] });
  const replies = await visit(app, { users: 300 });
  const report = (good) =>
    app.post(
      "/feedback",
      replies.map(({ id, variant }) => ({ metric: "solved", request_id: id, value: variant === good })),
    );
  await report("challenger");
  const next = await org.act(running, action, body);
  const ended = await org.read(running, "analysis");
  expect(ended.verdict).toMatchObject({ status: "winner", variant: "challenger" });

  expect((await report("control")).body).toEqual({ recorded: 300 });
  expect(await org.read(running, "analysis")).toEqual(ended);
  if (next.rollout_active) await org.act(next, "end_rollout");
  else if (next.id !== running.id) await org.act(next, "complete");
  await org.patch(`/metrics/${solved.id}`, { better: "lower", missing: "zero" });
  await passHours(48);
  expect(await org.read(running, "analysis")).toEqual(ended);
  expect((await org.get("/ab-tests")).find(({ id }) => id === running.id).verdict.status).toBe("winner");
});

test("a running test reads a metric as it was defined at the start", async () => {
  const solved = await org.post("/metrics", { name: "solved", kind: "rate", better: "higher" });
  const running = await startCostTest(org);
  const { id } = await app.chat("large", { user: "someone" });
  await app.post("/feedback", { metric: "solved", request_id: id, value: true });
  // The value is still in the queue, and binds the metric's kind all the same.
  expect((await org.request("PATCH", `/metrics/${solved.id}`, { kind: "amount" })).status).toBe(409);
  await org.patch(`/metrics/${solved.id}`, { better: "lower" });
  const { comparisons } = await org.read(running, "analysis");
  expect(comparisons.find(({ metric }) => metric === "solved").better).toBe("higher");
});
