import { randomUUID } from "node:crypto";
import { parse } from "csv-parse/sync";
import { beforeEach, expect, test } from "vitest";
import { startCostTest, THIRD_OF_THE_PRICE, visit } from "../support/audience";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { Organization } from "../support/organization";
import { useProduct } from "../support/product";
import { inParallel } from "../support/wait";

const product = useProduct();
let org, app, running;

beforeEach(async () => {
  ({ org } = product);
  await org.addModels(product.provider.url, "openai", THIRD_OF_THE_PRICE);
  await org.post("/metrics", {
    name: "revenue",
    kind: "amount",
    better: "higher",
    scope: "unit",
    missing: "zero",
  });
  app = await org.addKey();
  running = await startCostTest(org);
});

const rate = (request_id, value = true) => ({ metric: "thumbs_up", value, request_id });
const feedbackOn = async (id) => (await org.get(`/requests/${id}`)).feedback;

test("either id names a call, and a second value replaces the first", async () => {
  const { id, body } = await app.chat("large", { user: "u" });
  expect((await app.post("/feedback", rate(id.toUpperCase()))).body).toEqual({ recorded: 1 });
  await app.post("/feedback", [{ ...rate(body.id, 0), metric: " Thumbs_Up " }]);
  expect(await feedbackOn(id)).toEqual([{ metric: "thumbs_up", value: 0 }]);
});

test("an id that a server has reused is ambiguous", async () => {
  product.provider.on("small", (call, response) => respond(response, { ...answerFor(call), id: "same" }));
  await inParallel(2, 1, () => app.chat("small"));
  expect((await app.post("/feedback", rate("same"))).status).toBe(409);
});

test.each([
  [400, (id) => ({ ...rate(id), metric: "nothing" })],
  [400, (id) => rate(id, 2)],
  [400, () => ({ metric: "revenue", value: 2e12, unit: "u" })],
  [400, () => ({ metric: "thumbs_up", value: 1, unit: "u" })],
  [404, () => rate(randomUUID())],
])("bad item %# refuses the whole array, and is named", async (status, bad) => {
  const { id } = await app.chat("large", { user: "u" });
  expect(await app.post("/feedback", [rate(id), bad(id)])).toMatchObject({
    status,
    body: { error: { message: expect.stringContaining("Item 1") } },
  });
  expect(await feedbackOn(id)).toEqual([]);
});

test("another organization's request is not found, and 1,001 items are too many", async () => {
  const { id } = await app.chat("large");
  const stranger = await (await Organization.create(product.owner)).addKey();
  expect((await stranger.post("/feedback", rate(id))).status).toBe(404);
  expect((await app.post("/feedback", Array(1001).fill(rate(id)))).status).toBe(400);
});

test("a unit's value counts where the unit has a result, and silence counts as zero", async () => {
  const controls = (await visit(app, { users: 40 })).filter(({ variant }) => variant === "control");
  const items = [controls[0].user, "never-called"].map((unit) => ({ metric: "revenue", value: 30, unit }));
  expect((await app.post("/feedback", items)).body).toEqual({ recorded: 1 });
  const { comparisons } = await org.read(running, "analysis");
  expect(comparisons.find(({ metric }) => metric === "revenue")).toMatchObject({
    control_mean: 30 / controls.length,
    mean: 0,
  });
});

test("the export of units gives the interval that the analysis shows", async () => {
  await visit(app, { users: 200, approval: { control: 0.8, challenger: 0.6 } });
  await visit(app, { users: 20, calls: 7, approval: { control: 0.5, challenger: 0.5 } });
  const units = parse(await org.read(running, "export", { level: "units" }), {
    columns: true,
    bom: true,
    cast: true,
  });
  const [a, b] = ["control", "challenger"].map((name) => {
    const own = units.filter(({ variant_name }) => variant_name === name);
    const sum = (term) => own.reduce((total, unit) => total + term(unit.thumbs_up_y, unit.thumbs_up_m), 0);
    const [Y, M] = [sum((y) => y), sum((_y, m) => m)];
    const K = M ** 2 / sum((_y, m) => m * m);
    const q = (Y + 2) / (M + 4);
    return {
      n: own.length,
      R: Y / M,
      C: Math.max(((sum((y, m) => (y - (Y / M) * m) ** 2) / M ** 2) * K) / (K - 1), (q * (1 - q)) / (M + 4)),
    };
  });
  const pooled = ((a.n - 1) * a.n * a.C + (b.n - 1) * b.n * b.C) / (a.n + b.n - 2);
  const L = -2 * Math.log(0.05);
  const x = ((a.n + b.n) * (L + Math.log(1 + L))) / 1000;
  const half = Math.sqrt(
    (1 + 1 / x) * Math.log((1 + x) / 0.05 ** 2) * (Math.max(a.C, pooled / a.n) + Math.max(b.C, pooled / b.n)),
  );

  const { comparisons } = await org.read(running, "analysis");
  expect(comparisons.find(({ metric }) => metric === "thumbs_up")).toMatchObject({
    lower: expect.closeTo(b.R - a.R - half, 10),
    upper: expect.closeTo(b.R - a.R + half, 10),
  });
});
