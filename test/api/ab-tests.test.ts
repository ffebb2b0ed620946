import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { DEFAULT_GOAL } from "@/lib/stored-tests/goal";
import { twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { useProduct } from "../support/product";
import { failWith } from "../support/streams";
import { inParallel } from "../support/wait";

const product = useProduct();
let org;

beforeEach(async () => {
  ({ org } = product);
  await org.addModels(product.provider.url, "openai", {
    large: {},
    small: {},
    reasoner: { upstream_model: "o3" },
  });
});

const GOOD = { name: "Test", model: "large", variants: twoVariants("large", "small") };
const create = (fields) => org.request("POST", "/ab-tests", { ...GOOD, ...fields });
const challenger = (fields) => ({ variants: twoVariants("large", { model: "small", ...fields }) });

test("a new test is a draft with the defaults, and its variants as they were sent", async () => {
  expect(await create()).toMatchObject({
    status: 201,
    body: {
      ...GOOD,
      organization_id: org.id,
      status: "draft",
      traffic_percentage: 1,
      assignment_unit: "key",
      streaming: "refuse",
      started_at: null,
      goal: DEFAULT_GOAL,
    },
  });
  await create({
    name: "Later",
    variants: [..."abc"].map((name) => ({ name, model: "small", weight: 0.33 })),
  });
  expect((await org.get("/ab-tests")).map(({ name }) => name)).toEqual(["Later", "Test"]);
  expect(await create()).toMatchObject({
    status: 409,
    body: { error: "An A/B test with this name already exists" },
  });
});

test.each([
  [{ name: " " }, "name must not be empty"],
  [{ name: "x".repeat(256) }, "at most 255"],
  [{ description: "x".repeat(2001) }, "at most 2,000"],
  [{ traffic_percentage: 50 }, "send 0.5"],
  [{ variants: GOOD.variants.slice(1) }, "at least 2"],
  [{ variants: [..."abcdefghijk"].map((name) => ({ name, model: "small", weight: 0.091 })) }, "at most 10"],
  [challenger({ name: "control" }), "distinct"],
  [challenger({ weight: 0.4 }), "sum to 1"],
  [challenger({ weight: 0 }), "above 0"],
  [challenger({ colour: "red" }), "Unknown field: variants[1].colour"],
  [challenger({ config_override: { messages: [] } }), "A/B config override messages is not allowed"],
  [challenger({ model: "reasoner", config_override: { temperature: 0 } }), "would drop"],
  [challenger({ prompt_template_id: randomUUID() }), "both"],
  [challenger({ prompt_template_id: randomUUID(), prompt_version_id: randomUUID() }), "not a version"],
  [{ goal: { metric: "nothing" } }, "does not exist"],
])("bad draft %# gets 400, and nothing is written", async (fields, cause) => {
  expect(await create(fields)).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining(cause) },
  });
  expect(await org.get("/ab-tests")).toEqual([]);
});

test("a model that is not served is named", async () => {
  const { status, body } = await create(challenger({ model: "gone" }));
  expect([status, body]).toEqual([400, { error: "invalid_model_group", missing: ["gone"] }]);
});

test.skipIf(!hasPostgres)("a catalogue that cannot be read gets 503", async () => {
  await query(product.server.databaseUrl, "ALTER TABLE splitlane.models RENAME TO hidden");
  const reply = await create().finally(() =>
    query(product.server.databaseUrl, "ALTER TABLE splitlane.hidden RENAME TO models"),
  );
  expect(reply).toMatchObject({ status: 503, body: { code: "GATEWAY_MODEL_LIST_UNAVAILABLE" } });
  expect(await org.get("/ab-tests")).toEqual([]);
});

test("a draft can change, but not its model", async () => {
  const draft = await org.createTest(GOOD);
  expect(await org.act(draft, "update", { name: "Renamed" })).toMatchObject({ ...GOOD, name: "Renamed" });
  for (const change of [{ model: "small" }, challenger({ model: "gone" })]) {
    expect((await org.request("POST", `/ab-tests?testId=${draft.id}&action=update`, change)).status).toBe(
      400,
    );
  }
});

test.each([
  ["testId=7", 400, "Invalid testId format — must be a UUID"],
  [`testId=${randomUUID()}`, 404, "not found"],
  ["testId=ID&action=explode", 400, "Unknown action"],
  ["testId=ID&action=results&limit=0", 400, "between 1 and 1000"],
  ["testId=ID&action=results&limit=1001", 400, "between 1 and 1000"],
  ["testId=ID&action=results&offset=-1", 400, "non-negative"],
])("query %# gets its refusal", async (search, status, cause) => {
  const { id } = await org.createTest(GOOD);
  expect(await org.request("GET", `/ab-tests?${search.replace("ID", id)}`)).toMatchObject({
    status,
    body: { error: expect.stringContaining(cause) },
  });
});

test("results come in pages, newest first, with an exact total under each filter", async () => {
  const running = await org.startTest({ ...GOOD, assignment_unit: "request" });
  product.provider.on("small", failWith(500));
  const app = await org.addKey();
  const replies = (await inParallel(30, 1, () => sleep(2).then(() => app.chat("large")))).reverse();
  const page = async (params) => {
    const { data, total } = await org.read(running, "results", params);
    return [data.map(({ id }) => id), total];
  };
  const failed = replies.filter(({ status }) => status === 500).map(({ id }) => id);
  expect(await page({ limit: 5, offset: 10 })).toEqual([replies.slice(10, 15).map(({ id }) => id), 30]);
  expect(await page({ success: false })).toEqual([failed, failed.length]);
  expect(await page({ variant: " Challenger", success: true })).toEqual([[], 0]);
  expect((await org.read(running)).metrics[1]).toMatchObject({
    error_count: failed.length,
    success_rate: 0,
    avg_cost: null,
    total_cost: null,
  });
});

test("the 21st write in a minute gets 429, counting only calls that passed the other guards", async () => {
  const [member, admin] = [await org.join("member"), await org.join("org_admin")];
  await inParallel(5, 5, () => member.request("POST", "/ab-tests", GOOD));
  const replies = await inParallel(25, 5, (index) =>
    [org, admin][index % 2].request("POST", "/ab-tests", { ...GOOD, name: `${index}` }),
  );
  expect(replies.filter(({ status }) => status === 201)).toHaveLength(20);
  expect(Number(replies.find(({ status }) => status === 429).headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await org.get("/ab-tests")).toHaveLength(20);
});

test("a Referer stands in for Origin, a charset is fine, and a body over 1 MB gets 413", async () => {
  const headers = {
    origin: null,
    referer: `${org.client.url.replace("127.0.0.1", "localhost")}/keys`,
    "content-type": "Application/JSON; charset=utf-8",
  };
  expect((await org.request("POST", "/ab-tests", GOOD, headers)).status).toBe(201);
  expect((await create({ description: "x".repeat(1024 * 1024) })).status).toBe(413);
});

test("past the write limit, only what stops traffic goes through", async () => {
  const { org } = product;
  const variants = twoVariants("large", "small");
  const [running, rolling] = [await org.startTest({ variants }), await org.startTest({ variants })];
  await org.act(rolling, "complete", { winner: "control" });
  await inParallel(20, 1, () => org.request("POST", "/ab-tests", {}));
  const statuses = [];
  for (const [{ id }, action, body] of [
    [running, "complete"],
    [running, "pause", { mode: "freeze" }],
    [running, "end_rollout"],
    [running, "pause"],
    [running, "pause"],
    [rolling, "end_rollout"],
    [rolling, "end_rollout"],
  ])
    statuses.push((await org.request("POST", `/ab-tests?testId=${id}&action=${action}`, body ?? {})).status);
  expect(statuses).toEqual([429, 429, 429, 200, 429, 200, 429]);
});
