import { describe, expect, test } from "vitest";
import { GRAIN_MS } from "@/lib/totals/schema";
import { twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { useProduct } from "../support/product";
import { backdateStart, simulateCalls } from "../support/seed";
import { removeCallsBefore } from "../support/seed-history";

const PAGE = 70;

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
});
