import { createHmac } from "node:crypto";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { checkSampleRatio } from "@/lib/analysis/statistics/sample-ratio";
import { startCostTest, THIRD_OF_THE_PRICE, visit } from "../support/audience";
import { respond, startMockProvider } from "../support/mock-provider";
import { useProduct } from "../support/product";
import { failWith } from "../support/streams";
import { inParallel, until } from "../support/wait";

const product = useProduct();
const EQUAL = { control: 0.8, challenger: 0.8 };
let org, app, provider;

beforeEach(async () => {
  ({ org, provider } = product);
  await org.addModels(provider.url, "openai", THIRD_OF_THE_PRICE);
  app = await org.addKey();
});

const verdictOf = async (running) => (await org.read(running, "analysis")).verdict;
const changeSmall = async (change) =>
  org.patch(`/models/${(await org.get("/models")).find(({ name }) => name === "small").id}`, change);

/** Refuses the first delivery of each notice, and keeps the second. */
async function listenToWebhook() {
  const hook = await startMockProvider();
  onTestFinished(() => hook.stop());
  const isRetry = (call) => hook.calls.find(({ body }) => body.id === call.body.id) !== call;
  hook.on(undefined, (call, response) => respond(response, {}, isRetry(call) ? 200 : 500));
  const { webhook_secret } = await org.patch("/organization", { webhook_url: `${hook.url}/hook` });
  const delivered = (event) => hook.calls.filter((call) => call.body.event === event && isRetry(call));
  return {
    secret: webhook_secret,
    delivered,
    next: (event) => until(`${event} arrives`, () => delivered(event)[0]),
  };
}

test("2,400 users keep their variant across a restart, and a challenger at a third of the cost wins", async () => {
  const running = await startCostTest(org);
  const before = await visit(app, { users: 2400, calls: 2, approval: EQUAL });
  await product.server.stop();
  await product.server.start();
  const after = await visit(app, { users: 2400, calls: 3, approval: EQUAL });

  expect(new Set([...before, ...after].map(({ user, variant }) => `${user} ${variant}`)).size).toBe(2400);
  const { verdict, variants, comparisons, projection } = await org.read(running, "analysis");
  expect(variants[0].units + variants[1].units).toBe(2400);
  // Five standard deviations.
  expect(Math.abs(variants[0].units - 1200)).toBeLessThan(123);
  expect(variants).toMatchObject(variants.map(({ units }) => ({ requests: 5 * units, rated_share: 1 })));
  expect(verdict).toMatchObject({ status: "winner", variant: "challenger" });
  expect(comparisons.find(({ metric }) => metric === "cost").lift).toBeCloseTo(-2 / 3, 9);
  expect(projection.variants[1].monthly_usd / projection.variants[0].monthly_usd).toBeCloseTo(1 / 3, 9);
});

test("with clearly worse thumbs-up it is harmful, is paused once, and the signed webhook arrives", async () => {
  const webhook = await listenToWebhook();
  const running = await startCostTest(org, { auto_pause: true }, { name: "<!channel>" });
  await visit(app, { users: 2400, calls: 5, approval: { control: 0.8, challenger: 0.6 } });

  const { headers, text, body } = await webhook.next("test.paused");
  const signature = createHmac("sha256", webhook.secret)
    .update(`${headers["x-splitlane-timestamp"]}.${text}`)
    .digest("hex");
  expect(headers["x-splitlane-signature"]).toBe(`sha256=${signature}`);
  expect(body).toMatchObject({
    test_id: running.id,
    metric: "thumbs_up",
    text: expect.stringMatching(/^&lt;!channel&gt;: Paused automatically/),
  });
  expect((await webhook.next("test.verdict")).body.status).toBe("harmful");
  expect(await verdictOf(running)).toMatchObject({ status: "harmful", variant: "challenger" });
  expect(await org.read(running)).toMatchObject({ status: "paused", frozen: false });
  expect((await org.read(running, "audit"))[0]).toMatchObject({ action: "pause", actor: "monitor" });

  await org.act(running, "start");
  await visit(app, { users: 1, from: 2400 });
  await until(
    "the monitor has looked again",
    async () => (await org.read(running, "history")).at(-1).units === 2401,
  );
  expect((await org.read(running)).status).toBe("running");
  expect(webhook.delivered("test.paused")).toHaveLength(1);
});

test("with no feedback its quality is unmeasured", async () => {
  const running = await startCostTest(org);
  await visit(app, { users: 2400, calls: 5 });
  expect(await verdictOf(running)).toMatchObject({ status: "quality_unmeasured", variant: "challenger" });
});

describe.each([
  ["the default safeguards", undefined],
  ["thumbs-up alone", [{ metric: "thumbs_up", margin: 0.3 }]],
])("under %s", (_name, safeguards) => {
  async function expectNoWin(running) {
    const { verdict, comparisons } = await org.read(running, "analysis");
    expect(comparisons.find(({ metric }) => metric === "cost").outcome).toBe("better");
    expect(verdict.status).toBe(safeguards ? "undecided" : "harmful");
  }

  test("a challenger that hangs never wins", async () => {
    const running = await startCostTest(org, { safeguards });
    await visit(app, { users: 400, approval: EQUAL });
    await inParallel(400, 1, async (index) => {
      const leaving = new AbortController();
      provider.on("small", () => leaving.abort());
      await app.chat("large", { user: `user-${index}` }, { signal: leaving.signal }).catch(() => {});
    });
    await org.rows(800);
    await expectNoWin(running);
  });

  test("a challenger that lives on its fallback never wins", async () => {
    await org.addModels(provider.url, "openai", { spare: THIRD_OF_THE_PRICE.small });
    await changeSmall({ fallbacks: ["spare"] });
    provider.on("small", failWith(500));
    const running = await startCostTest(org, { safeguards });
    await visit(app, { users: 600, approval: EQUAL });
    await expectNoWin(running);
  });
});

test("an outage pauses a test that has no safeguard on errors, and refused streams are reported", async () => {
  const webhook = await listenToWebhook();
  provider.on("small", failWith(500));
  const running = await startCostTest(org, { auto_pause: true, safeguards: [] });
  await app.chat("large", { stream: true });
  await visit(app, { users: 100 });
  expect((await webhook.next("test.paused")).body).toMatchObject({ reason: "outage", variant: "challenger" });
  expect((await webhook.next("test.streams_refused")).body.test_id).toBe(running.id);
  expect((await org.read(running)).status).toBe("paused");
});

test("one user with 20,000 calls among 1,000 raises no alarm, and an empty variant does", async () => {
  const running = await startCostTest(org);
  await visit(app, { users: 1000 });
  await visit(app, { users: 1, calls: 20_000 });
  expect((await org.read(running, "analysis")).srm.alarm).toBe(false);

  const alarm = (...counts) =>
    checkSampleRatio(counts.map((units) => ({ units, planned_share: 1 / counts.length }))).alarm;
  expect([alarm(600, 600, 0), alarm(3, 0), alarm(500, 500)]).toEqual([true, false, false]);
});
