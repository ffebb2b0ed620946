import { describe, expect, test } from "vitest";
import { firstIdAt } from "@/lib/call-rows/ids";
import { GRAIN_MS } from "@/lib/totals/schema";
import { twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { useProduct } from "../support/product";
import { answering, askAll, furnishQuality, startShadow } from "../support/quality";
import { backdateStart, simulateCalls } from "../support/seed";
import { removeCallsBefore } from "../support/seed-history";
import { until } from "../support/wait";

const PAGE = 70;
/** What one challenger is sent at a time. Further copies wait. */
const COPIES_AT_ONCE = 64;

describe.runIf(hasPostgres)("lists of calls", () => {
  const product = useProduct();

  test("give each kept row once and in order, over days without calls and after a removal", async () => {
    const { org, provider, server, owner } = product;
    const url = server.databaseUrl;
    await org.addModels(provider.url, "openai", { large: {}, small: {} });
    const keyIds = [(await org.addKey()).id, (await org.addKey()).id];
    const running = await org.startTest({
      assignment_unit: "end_user",
      variants: twoVariants("large", "small"),
    });
    const start = (Math.floor(Date.now() / GRAIN_MS.day) - 12) * GRAIN_MS.day;
    const calls = {
      keyIds,
      userId: owner.user.id,
      start,
      stepMs: 20 * GRAIN_MS.minute,
      units: 50,
      failEvery: 7,
    };
    await backdateStart(url, running, new Date(start));
    await simulateCalls(url, running, { ...calls, first: 0, last: 150 });
    await simulateCalls(url, running, { ...calls, first: 600, last: 650 });

    const results = `/ab-tests?testId=${running.id}&action=results`;
    const lists = {
      [results]: "true",
      [`${results}&variant=challenger&success=true`]: "variant_name = 'challenger' AND success",
      "/requests?success=false": "NOT success",
      [`/requests?key_id=${keyIds[1]}`]: `key_id = '${keyIds[1]}'`,
    };
    for (const hours of [0, 5.5, 23.5]) {
      await removeCallsBefore(url, org.id, new Date(start + hours * GRAIN_MS.hour));
      for (const [path, condition] of Object.entries(lists)) {
        const rows = await query(
          url,
          `SELECT id FROM splitlane.requests WHERE organization_id = $1 AND ${condition} ORDER BY id DESC`,
          [org.id],
        );
        for (let offset = 0; offset < rows.length + PAGE; offset += PAGE)
          expect(await org.get(`${path}&limit=${PAGE}&offset=${offset}`)).toMatchObject({
            total: rows.length,
            data: rows.slice(offset, offset + PAGE),
          });
      }
    }
    expect((await org.get(results)).total).toBe(202 - 71);
  });

  test("search only the range that is asked for, and take no other rows out of the database's search", async () => {
    const { org, provider, server, owner } = product;
    await org.addModels(provider.url, "openai", { large: {}, small: {} });
    const running = await org.startTest({
      assignment_unit: "end_user",
      variants: twoVariants("large", "small"),
    });
    const { from, to } = await org.get("/analytics?range=7d");
    // One call at the start of each day, from three days before the range.
    const start = Date.parse(from) - 3 * GRAIN_MS.day;
    const calls = { keyIds: [(await org.addKey()).id], userId: owner.user.id, units: 1, first: 0, last: 9 };
    await simulateCalls(server.databaseUrl, running, { ...calls, start, stepMs: GRAIN_MS.day });

    const all = await org.get("/requests?search=user-0&range=30d");
    expect(all.total).toBe(10);
    expect(await org.get("/requests?search=user-0&range=7d")).toEqual({
      total: 7,
      data: all.data.slice(0, 7),
    });
    expect((await org.get(`/requests?search=${all.data[7].id}&range=7d`)).total).toBe(0);
    const search = "SELECT id FROM splitlane.search_calls($1, NULL, 'user-0', $2, $3)";
    const bounds = [from, to].map((time) => firstIdAt(new Date(time)));
    expect(await query(server.databaseUrl, search, [org.id, ...bounds])).toHaveLength(7);
  });
});

describe("a shadow test's copies", () => {
  const product = useProduct({ ownClock: true });

  test("are all listed, also those that wait for their turn until the next period", async () => {
    const { org, provider, server } = product;
    const app = await furnishQuality(product);
    const running = await startShadow(org);
    const untilMidnight = async () => Date.parse((await org.get("/analytics?range=7d")).to) - Date.now();
    await server.passTime((await untilMidnight()) - 20_000);

    const held = [];
    provider.on("small", (...asked) => held.push(asked));
    await askAll(app, COPIES_AT_ONCE + 6);
    await until("the challenger has all that it gets at once", () => held.length === COPIES_AT_ONCE);
    await server.passTime(20_000);
    provider.on("small", answering("Well,"));
    for (const asked of held) answering("Well,")(...asked);

    for (const list of [
      "/requests?purpose=shadow&range=1h",
      "/requests?purpose=shadow&range=24h",
      `/ab-tests?testId=${running.id}&action=results&variant=small`,
    ]) {
      await until("every copy has its row", async () => (await org.get(list)).total === COPIES_AT_ONCE + 6);
      const pages = await Promise.all(
        [0, 1, 2, 3].map((page) => org.get(`${list}&limit=5&offset=${5 * page}`)),
      );
      const { data } = await org.get(list);
      expect(data).toHaveLength(COPIES_AT_ONCE + 6);
      expect(pages.flatMap((page) => page.data)).toEqual(data.slice(0, 20));
    }
  });
});
