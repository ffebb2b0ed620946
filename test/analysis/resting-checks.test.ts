import { describe, expect, test } from "vitest";
import { GRAIN_MS } from "@/lib/totals/schema";
import { rate, seedVisit, startCostTest, THIRD_OF_THE_PRICE } from "../support/audience";
import { twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { useProduct } from "../support/product";
import { askAll, furnishQuality, settled, startShadow } from "../support/quality";
import { until } from "../support/wait";

const BETWEEN_CHECKS_MS = 10_000;

describe.runIf(hasPostgres)("the monitor", () => {
  const product = useProduct({ ownClock: true });

  async function nextCheckOf({ id }) {
    const job =
      "SELECT run_at FROM splitlane.jobs WHERE kind = 'check_test' AND subject = $1 AND lease IS NULL";
    const read = async () => (await query(product.server.databaseUrl, job, [id]))[0];
    return +(await until("no check runs", read)).run_at;
  }

  async function letMonitorLook() {
    await product.server.passTime(BETWEEN_CHECKS_MS);
    // If it has met the regular fold, it looks again a second later.
    await product.server.passTime(1000);
  }

  /** Whether the test is checked within ten seconds of a change. Each check moves the time of the next. */
  async function isCheckedAfter(running, change) {
    const before = await nextCheckOf(running);
    await change();
    await letMonitorLook();
    return (await nextCheckOf(running)) !== before;
  }

  test("leaves a test alone until it has news or reaches its shortest run, whatever other tests do", async () => {
    const { org, provider, server } = product;
    await org.addModels(provider.url, "openai", { large: {}, small: {} });
    const app = await org.addKey();
    const start = (model, min_hours) =>
      org.startTest({
        model,
        assignment_unit: "end_user",
        streaming: "refuse",
        variants: twoVariants("large", "small"),
        goal: { min_hours },
      });
    const [quiet, busy] = [await start("large", 0), await start("small", 0.5)];
    const checkedAfter = (change) => isCheckedAfter(quiet, change);
    await server.passTime(BETWEEN_CHECKS_MS);
    expect(((await nextCheckOf(busy)) - Date.parse(busy.started_at)) / GRAIN_MS.minute).toBeCloseTo(30, 0);

    expect(await checkedAfter(() => app.chat("small", { user: "someone" }))).toBe(false);
    expect((await org.read(busy, "history")).at(-1).units).toBe(1);

    let call;
    expect(await checkedAfter(async () => (call = await app.chat("large", { user: "someone" })))).toBe(true);
    expect(
      await checkedAfter(() => app.post("/feedback", { request_id: call.id, metric: "thumbs_up", value: 1 })),
    ).toBe(true);
    async function refuseStream() {
      await app.chat("large", { user: "someone", stream: true });
      await until("it is counted", async () => (await org.read(quiet, "health")).exclusions.length);
    }
    expect(await checkedAfter(refuseStream)).toBe(true);
    expect(await checkedAfter(() => {})).toBe(false);
    // The call leaves the window in which outages are looked for.
    expect(await checkedAfter(() => server.passTime(5 * GRAIN_MS.minute))).toBe(true);
    expect(await checkedAfter(() => server.passTime(30 * GRAIN_MS.minute))).toBe(false);
  });

  test("tells of a verdict that waited only for the shortest run, and pauses for feedback that comes much later", async () => {
    const { org, provider, server } = product;
    await org.addModels(provider.url, "openai", THIRD_OF_THE_PRICE);
    const app = await org.addKey();
    const running = await startCostTest(org, { min_hours: 1.5, auto_pause: true });
    const replies = await seedVisit(server, app, running, { users: 2400 });
    const lastVerdict = async () => (await org.read(running, "history")).at(-1).verdict;
    for (const minutes of [1, 60, 28]) await server.passTime(minutes * GRAIN_MS.minute);
    expect(await lastVerdict()).toBe("collecting");
    await server.passTime(GRAIN_MS.minute);
    expect(await lastVerdict()).toBe("quality_unmeasured");

    await rate(app, replies, { control: 0.9, challenger: 0.3 });
    await letMonitorLook();
    expect((await org.read(running)).status).toBe("paused");
  });

  test("checks a test when its judge's rest ends, which can change its verdict", async () => {
    const { org, server } = product;
    const app = await furnishQuality(product);
    const running = await startShadow(org, { judge: { model: "judge" } });
    await askAll(app, 1);
    await settled(org, running, 1);
    await server.passTime(10 * GRAIN_MS.minute);
    await query(
      server.databaseUrl,
      `UPDATE splitlane.scoreboards SET judge_rests_until = $2::timestamptz - interval '55 minutes' WHERE test_id = $1`,
      [running.id, new Date(await nextCheckOf(running))],
    );
    await letMonitorLook();
    expect((await org.read(running, "analysis")).judge.resting).toBe(true);
    expect(await isCheckedAfter(running, () => {})).toBe(false);
    expect(await isCheckedAfter(running, () => server.passTime(5 * GRAIN_MS.minute))).toBe(true);
  });

  test("sees news in a test that has thousands of sums", async () => {
    const { org, provider, server } = product;
    await org.addModels(provider.url, "openai", THIRD_OF_THE_PRICE);
    const app = await org.addKey();
    const running = await startCostTest(org, {}, { streaming: "refuse" });
    await query(
      server.databaseUrl,
      `INSERT INTO splitlane.exclusions (organization_id, test_id, reason, field, variant_name, calls)
       SELECT $1, $2, 'provider_state', 'field_' || n, 'challenger', 1 FROM generate_series(1, 2000) n`,
      [org.id, running.id],
    );
    await letMonitorLook();
    async function refuseStream() {
      await app.chat("large", { user: "someone", stream: true });
      await until("it is counted", async () => (await org.read(running, "health")).exclusions.length > 2000);
    }
    expect(await isCheckedAfter(running, refuseStream)).toBe(true);
  });
});
