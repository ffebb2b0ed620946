import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { GROUPINGS } from "@/lib/usage/schema";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { failWith } from "../support/streams";
import { inParallel } from "../support/wait";

const product = useProduct();
const sum = (rows, field) => rows.reduce((total, row) => total + (row[field] ?? 0), 0);

test("analytics totals equal the sum of the request log, under every filter", async () => {
  const { org, provider } = product;
  await org.addModels(provider.url, "openai", { large: {}, small: { pricing: null }, other: {}, down: {} });
  provider.on("down", failWith(500));
  provider.on("large", (call, response) => respond(response, answerFor(call, { input: call.text.length })));
  const team = await org.post("/teams", { name: "Team" });
  const apps = [await org.addKey({ team_id: team.id }), await org.addKey()];
  const running = await org.startTest({
    model: "large",
    assignment_unit: "end_user",
    variants: twoVariants("large", "small"),
  });
  await inParallel(300, 8, (index) =>
    apps[index % 2].chat(["large", "large", "large", "other", "down"][index % 5], {
      user: index % 7 ? `user-${index}` : undefined,
    }),
  );
  await org.post("/playground", { key_id: apps[0].id, model: "large", prompt: "Hi" });

  const filters = [
    "",
    "range=1h",
    "range=24h",
    "model=SMALL",
    `key_id=${apps[1].id}`,
    `team_id=${team.id}`,
    `test_id=${running.id}`,
    `test_id=${running.id}&variant=control&team_id=${team.id}`,
  ];
  for (const filter of filters) {
    const { data, total } = await org.get(`/requests?limit=1000&${filter}`);
    expect(total).toBe(data.length);
    expect(total).toBeGreaterThan(0);
    const priced = data.filter(({ cost }) => cost !== null);
    for (const grouping of GROUPINGS) {
      const { totals, groups, series } = await org.get(`/analytics?group_by=${grouping}&${filter}`);
      expect(totals).toMatchObject({
        requests: total,
        error_count: total - sum(data, "success"),
        cost_samples: priced.length,
        total_cost: priced.length > 0 ? expect.closeTo(sum(data, "cost"), 10) : null,
        total_tokens: sum(data, "total_tokens"),
        avg_latency_ms: Math.round((10 * sum(data, "latency_ms")) / total) / 10,
      });
      expect([sum(groups, "requests"), sum(series, "requests")]).toEqual([total, total]);
    }
  }
  expect((await org.get("/requests")).total).toBe(301);
  expect((await org.read(running, "results")).total).toBe(180);
});

test.each(["<img src=x onerror=alert(1)>", "=1+1", "日本語 🦊", 'a,"b"\nc', "x".repeat(255)])(
  "name %# stays text in headers and exports",
  async (name) => {
    const { org, provider } = product;
    await org.addModels(provider.url, "openai", { [name]: {} });
    const running = await org.startTest({
      name,
      assignment_unit: "end_user",
      variants: twoVariants({ name, model: name, weight: 1 }, { model: name, weight: 1e-9 }),
    });
    const reply = await (await org.addKey()).chat("any", { user: name });
    expect([reply.variant, decodeURIComponent(reply.headers.get("x-nr-model"))]).toEqual([name, name]);

    const cell = name.startsWith("=") ? `'${name}` : name;
    for (const level of ["requests", "units"]) {
      const { text, headers } = await org.request(
        "GET",
        `/ab-tests?testId=${running.id}&action=export&level=${level}`,
      );
      expect(parse(text, { columns: true, bom: true })).toMatchObject([{ unit: cell, variant_name: cell }]);
      expect(headers.get("content-disposition")).toMatch(/^attachment; filename="[\w-]+\.csv"$/);
    }
  },
);

test("a challenger's failures are its own, even if its fallback is the control's model", async () => {
  const { org, provider } = product;
  await org.addModels(provider.url, "openai", { large: {}, small: { fallbacks: ["large"] } });
  const running = await org.startTest({
    model: "large",
    assignment_unit: "end_user",
    variants: twoVariants("large", "small"),
  });
  provider.on("small", failWith(429));
  const app = await org.addKey();
  const replies = await inParallel(24, 4, (index) => app.chat("large", { user: `user-${index}` }));
  const calls = replies.filter(({ variant }) => variant === "challenger").length;
  const fallbacks = [
    {
      model: "small",
      fallback_model: "large",
      test_id: running.id,
      variant_name: "challenger",
      calls,
      errors: 0,
    },
  ];

  expect(await org.get("/analytics")).toMatchObject({
    fallbacks,
    groups: [{ id: "large", requests: 24, error_count: 0, failed_over: 0 }],
  });
  expect(await org.get("/analytics?model=SMALL")).toMatchObject({ fallbacks, totals: { requests: 0 } });
  expect((await org.get("/analytics?variant=control")).fallbacks).toEqual([]);
  const { groups } = await org.get("/analytics?group_by=variant");
  expect(Object.fromEntries(groups.map(({ id, failed_over }) => [id, failed_over]))).toEqual({
    control: 0,
    challenger: calls,
  });
  expect((await org.get("/analytics?group_by=key")).groups).toMatchObject([{ failed_over: calls }]);
});

test("a failure is counted when its variant, model and fallback all have the longest names", async () => {
  const { org, provider } = product;
  // Four bytes a character, in no order, so that the database cannot compress them.
  const [variant, failing, fallback] = [1, 2, 3].map((seed) =>
    String.fromCodePoint(
      ...Array.from({ length: 255 }, (_, index) => 0x20000 + ((index + seed * 255) ** 3 % 40_009)),
    ),
  );
  await org.addModels(provider.url, "openai", {
    [fallback]: { upstream_model: "working" },
    [failing]: { upstream_model: "failing", fallbacks: [fallback] },
  });
  provider.on("failing", failWith(429));
  await org.startTest({
    model: failing,
    variants: [variant, variant.slice(2)].map((name) => ({ name, model: failing, weight: 0.5 })),
  });
  await (await org.addKey()).chat(failing);
  expect((await org.get("/analytics")).fallbacks).toMatchObject([{ fallback_model: fallback, calls: 1 }]);
});

test("an end user is found in any letter case, and with stray spaces", async () => {
  const { org, provider } = product;
  await org.addModels(provider.url, "openai", { large: {} });
  const app = await org.addKey();
  const { id } = await app.chat("large", { user: "Customer-7@Example.test " });
  await app.chat("large", { user: "customer-70@example.test" });
  for (const search of ["customer-7@example.test", "  CUSTOMER-7@EXAMPLE.TEST\t"])
    expect(await org.get(`/requests?${new URLSearchParams({ search })}`)).toMatchObject({
      total: 1,
      data: [{ id }],
    });
});

test("groups come a page at a time, with their number and the figures of all", async () => {
  const { org, provider } = product;
  await org.addModels(provider.url, "openai", { large: {} });
  for (let calls = 1; calls <= 8; calls++) {
    const app = await org.addKey({ name: `Key ${calls}` });
    await inParallel(calls, 8, () => app.chat("large"));
  }
  const all = await org.get("/analytics?group_by=key");
  expect(all.groups.map(({ name, series }) => [name, series !== null])).toEqual(
    [8, 7, 6, 5, 4, 3, 2, 1].map((calls) => [`Key ${calls}`, calls > 2]),
  );
  for (const offset of [0, 5, 7, 8])
    expect(await org.get(`/analytics?group_by=key&limit=3&offset=${offset}`)).toEqual({
      ...all,
      groups: all.groups.slice(offset, offset + 3),
      group_count: 8,
    });
});
