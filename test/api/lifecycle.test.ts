import { beforeEach, describe, expect, test } from "vitest";
import { stateOf } from "@/lib/stored-tests/lifecycle";
import { twoVariants } from "../support/organization";
import { hasPostgres } from "../support/postgres";
import { useProduct } from "../support/product";
import { inParallel } from "../support/wait";

const product = useProduct();
let org;

beforeEach(async () => {
  ({ org } = product);
  await org.addModels(product.provider.url, "openai", { large: {}, small: {} });
});

const MOVES = {
  start: ["start"],
  pause: ["pause"],
  freeze: ["pause", { mode: "freeze" }],
  complete: ["complete"],
  stop: ["stop"],
  roll_out: ["complete", { winner: "challenger" }],
  end_rollout: ["end_rollout"],
  ramp: ["ramp", { traffic_percentage: 0.5 }],
  resplit: ["resplit", { weights: { control: 0.2, challenger: 0.8 } }],
  update: ["update", { description: "Changed" }],
  delete: [],
};
const move = ({ id }, name) =>
  org.request(
    name === "delete" ? "DELETE" : "POST",
    `/ab-tests?testId=${id}&action=${MOVES[name][0] ?? ""}`,
    MOVES[name][1],
  );

const ENDINGS = { complete: "completed", stop: "completed", roll_out: "rolling_out", resplit: "completed" };
/** How each state is reached, and where each move that it allows leads. */
const STATES = {
  draft: [[], { start: "running", update: "draft", delete: "gone" }],
  running: [["start"], { ...ENDINGS, pause: "paused", freeze: "frozen", ramp: "running" }],
  frozen: [["start", "freeze"], { ...ENDINGS, start: "running", pause: "paused", ramp: "frozen" }],
  paused: [["start", "pause"], { ...ENDINGS, start: "running", ramp: "paused", delete: "gone" }],
  rolling_out: [["start", "roll_out"], { end_rollout: "completed" }],
  completed: [["start", "complete"], { delete: "gone" }],
};

async function testThatIs(state) {
  let row = await org.createTest({ model: "large", variants: twoVariants("large", "small") });
  for (const name of STATES[state][0]) row = (await move(row, name)).body;
  return row;
}

async function stateNow({ id }) {
  const { status, body } = await org.request("GET", `/ab-tests?testId=${id}`);
  return status === 404 ? "gone" : stateOf(body);
}

describe.each(Object.keys(STATES))("a test that is %s", (state) => {
  test.each(Object.keys(MOVES))("and %s", async (name) => {
    const row = await testThatIs(state);
    const reply = await move(row, name);
    const next = STATES[state][1][name];
    expect(reply.status).toBe(!next ? 409 : name === "resplit" ? 201 : 200);
    if (!next)
      expect(reply.body.error).toContain(
        name === "update" ? "Only draft A/B tests can be edited." : row.status,
      );
    expect(await stateNow(row)).toBe(next ?? state);
  });
});

describe.skipIf(!hasPostgres)("racing on PostgreSQL", () => {
  test.each([
    ["draft", ["start"]],
    ["running", ["pause"]],
    ["running", ["complete", "roll_out", "resplit"]],
    ["paused", ["start", "delete"]],
  ])("from %s, one of %j wins", async (state, names) => {
    const row = await testThatIs(state);
    const replies = await inParallel(12, 12, (index) => move(row, names[index % names.length]));
    expect(replies.filter(({ status }) => status < 300)).toHaveLength(1);
    expect(replies.filter(({ status }) => status === 409 || status === 404)).toHaveLength(11);
  });

  test("no update lands on a started test", async () => {
    const row = await testThatIs("draft");
    const replies = await inParallel(15, 15, (index) =>
      index === 7
        ? move(row, "start")
        : org.request("POST", `/ab-tests?testId=${row.id}&action=update`, { name: `${index}` }),
    );
    expect((await org.read(row)).name).toBe(replies[7].body.name);
    expect((await org.read(row, "audit"))[0].action).toBe("start");
  });
});

test("each change is in the audit trail, with who made it", async () => {
  const row = await testThatIs("frozen");
  expect(await org.read(row, "audit")).toMatchObject(
    ["freeze", "start", "create"].map((action) => ({ action, actor: "owner@example.test" })),
  );
});

test("clones are numbered drafts", async () => {
  const row = await org.startTest({ name: "First", variants: twoVariants("large", "small") });
  expect([await org.act(row, "clone"), await org.act(row, "clone")]).toMatchObject([
    { name: "First (2)", status: "draft" },
    { name: "First (3)" },
  ]);
});

test("what a live test uses stays as it is, and its spend outlives it", async () => {
  const [{ id, provider_id }] = await org.get("/models");
  const template = await org.post("/prompts", { name: "Prompt" });
  const version = await org.post(`/prompts/${template.id}/versions`, { content: "Hi" });
  const metric = await org.post("/metrics", { name: "sale", kind: "rate", better: "higher" });
  const variants = twoVariants("large", {
    model: "small",
    prompt_template_id: template.id,
    prompt_version_id: version.id,
  });
  const row = await org.startTest({ name: "Live one", variants, goal: { metric: "sale" } });
  await (await org.addKey()).chat("large");
  await org.act(row, "pause");
  const changes = [
    ["PATCH", `/models/${id}`, { upstream_model: "other" }],
    ["PATCH", `/providers/${provider_id}`, { kind: "anthropic" }],
    ["PATCH", `/metrics/${metric.id}`, { better: "lower" }],
    ...[`/models/${id}`, `/prompts/${template.id}`, `/metrics/${metric.id}`].map((path) => ["DELETE", path]),
  ];
  for (const change of changes)
    expect(await org.request(...change)).toMatchObject({
      status: 409,
      body: { error: expect.stringContaining("Live one") },
    });
  await move(row, "delete");
  for (const change of changes) expect((await org.request(...change)).status).toBe(200);
  expect((await org.get("/analytics")).totals).toMatchObject({ requests: 1, total_cost: 0.000074 });
});
