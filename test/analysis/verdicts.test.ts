import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { checkSampleRatio } from "@/lib/analysis/statistics/sample-ratio";
import { rate, seedVisit, startCostTest, THIRD_OF_THE_PRICE, visit } from "../support/audience";
import { useProduct } from "../support/product";
import { startGatewayBeside } from "../support/server";
import { failWith } from "../support/streams";
import { inParallel } from "../support/wait";

const product = useProduct();
const EQUAL = { control: 0.8, challenger: 0.8 };
let org, app, provider, server;

beforeEach(async () => {
  ({ org, provider, server } = product);
  await org.addModels(provider.url, "openai", THIRD_OF_THE_PRICE);
  app = await org.addKey();
});

const verdictOf = async (running) => (await org.read(running, "analysis")).verdict;
const changeSmall = async (change) =>
  org.patch(`/models/${(await org.get("/models")).find(({ name }) => name === "small").id}`, change);

test("2,400 users keep their variant across a restart, and a challenger at a third of the cost wins", async () => {
  const running = await startCostTest(org);
  // On PostgreSQL the server is shared with other files, so a gateway beside it is restarted.
  const gateway = server.databaseUrl ? await startGatewayBeside(server) : server;
  if (gateway !== server) onTestFinished(() => gateway.remove());
  const before = await visit(app.at(gateway.url), { users: 2400 });
  await gateway.stop();
  await gateway.start();
  const after = await visit(app.at(gateway.url), { users: 2400 });
  const seeded = await seedVisit(server, app, running, { users: 2400, calls: 3 });
  await rate(app, [...before, ...after, ...seeded], EQUAL);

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

test("with no feedback its quality is unmeasured", async () => {
  const running = await startCostTest(org);
  await seedVisit(server, app, running, { users: 2400, calls: 5 });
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

test("one user with 20,000 calls among 1,000 raises no alarm, and an empty variant does", async () => {
  const running = await startCostTest(org);
  await seedVisit(server, app, running, { users: 1000 });
  await seedVisit(server, app, running, { users: 1, calls: 20_000 });
  expect((await org.read(running, "results")).total).toBe(21_000);
  expect((await org.read(running, "analysis")).srm.alarm).toBe(false);

  const alarm = (...counts) =>
    checkSampleRatio(counts.map((units) => ({ units, planned_share: 1 / counts.length }))).alarm;
  expect([alarm(600, 600, 0), alarm(3, 0), alarm(500, 500)]).toEqual([true, false, false]);
});
