import { describe, expect, test } from "vitest";
import { GRAIN_MS } from "@/lib/totals/schema";
import { twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { useProduct } from "../support/product";
import { until } from "../support/wait";

const BETWEEN_CHECKS_MS = 10_000;

describe.runIf(hasPostgres)("the monitor", () => {
  const product = useProduct({ ownClock: true });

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
    const nextCheckOf = async ({ id }) => {
      const job =
        "SELECT run_at FROM splitlane.jobs WHERE kind = 'check_test' AND subject = $1 AND lease IS NULL";
      return +(await until("no check runs", async () => (await query(server.databaseUrl, job, [id]))[0]))
        .run_at;
    };
    /** Whether the quiet test is checked within ten seconds. Each check moves the time of the next. */
    async function checkedAfter(change) {
      const before = await nextCheckOf(quiet);
      await change();
      await server.passTime(BETWEEN_CHECKS_MS);
      // If it has met the regular fold, it looks again a second later.
      await server.passTime(1000);
      return (await nextCheckOf(quiet)) !== before;
    }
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
});
