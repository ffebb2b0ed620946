import { beforeEach, describe, expect, test } from "vitest";
import { respond } from "../support/mock-provider";
import { HELLO, twoVariants } from "../support/organization";
import { DATABASES, useProduct } from "../support/product";
import { inParallel, until } from "../support/wait";

describe.each(DATABASES)("refusals, on %s", (database) => {
  const product = useProduct({ database });
  let org, running;

  beforeEach(async () => {
    ({ org } = product);
    await org.addModels(product.provider.url, "openai", {
      cheap: {},
      dear: { pricing: { input: 0, output: 1000 } },
      free: { pricing: null },
    });
    running = await org.startTest({ model: "cheap", variants: twoVariants("dear", "dear") });
  });

  test.each([
    [402, "insufficient_credits", { budget: 1 }, {}],
    [402, "insufficient_credits", {}, { credit_balance: 1 }],
    [400, "tpm_limit_exceeded", { tpm: 1000 }, {}],
    [400, "guardrail_blocked", {}, { blocked_phrases: ["hELLO"] }],
  ])("%i %s, sized for the variant, writes no result", async (status, code, key, settings) => {
    await org.patch("/organization", settings);
    const reply = await (await org.addKey(key)).chat("cheap", { max_tokens: 2000 });
    expect(reply).toMatchObject({ status, id: expect.any(String), body: { error: { code } } });
    expect(product.provider.calls).toEqual([]);
    expect((await org.get("/requests")).total).toBe(0);
    expect((await org.read(running, "health")).exclusions).toMatchObject([{ reason: code, calls: 1 }]);
  });

  test("a call that only has to wait for the next minute's tokens gets 429, and one that can never fit says so", async () => {
    const app = await org.addKey({ tpm: 1000 });
    await app.chat("cheap");
    const [later, never] = [
      await app.chat("cheap", { max_tokens: 990 }),
      await app.chat("cheap", { max_tokens: 1000 }),
    ];
    expect([later.status, later.headers.has("retry-after")]).toEqual([429, true]);
    expect([never.status, never.headers.has("retry-after"), never.body.error.message]).toEqual([
      400,
      false,
      expect.stringContaining("can never fit"),
    ]);
  });

  test("rpm lets its number through, and says when to come back", async () => {
    const app = await org.addKey({ rpm: 3 });
    const refused = (await inParallel(10, 10, () => app.chat("cheap"))).filter(
      ({ status }) => status === 429,
    );
    expect(refused).toHaveLength(7);
    expect(Number(refused[0].headers.get("retry-after"))).toBeGreaterThan(0);
    expect((await org.read(running, "results")).total).toBe(3);
  });

  test("an unpriced model is charged an estimate, apart from its cost", async () => {
    const app = await org.addKey({ budget: 1 });
    const { headers } = await app.chat("free");
    expect([headers.get("x-nr-cost-status"), headers.get("x-nr-request-cost")]).toEqual(["unpriced", null]);
    expect(await org.rows()).toMatchObject([{ cost: null, estimated_cost: 0.00017 }]);
    expect(await org.get("/keys")).toMatchObject([{ spend: 0.00017 }]);
  });

  test("a budget that is set later counts what the period has cost", async () => {
    const app = await org.addKey();
    await app.chat("dear", { max_tokens: 5 });
    await org.patch(`/keys/${app.id}`, { budget: 0.009 });
    expect((await app.chat("dear", { max_tokens: 5 })).status).toBe(402);
  });

  test("a revoked key, a cookie and an unknown model are refused in the caller's shape", async () => {
    const app = await org.addKey();
    expect(await app.post("/messages", { model: "none", max_tokens: 1, messages: HELLO })).toMatchObject({
      status: 404,
      body: { type: "error", error: { code: "model_not_found" } },
    });
    await org.delete(`/keys/${app.id}`);
    expect(await app.chat("cheap")).toMatchObject({
      status: 401,
      body: { error: { code: "invalid_api_key" } },
    });
    expect((await org.client.request("GET", "/v1/models")).status).toBe(401);
  });

  test("the log names the request, and neither a prompt nor a secret", async () => {
    const app = await org.addKey();
    product.provider.on("dear", (call, response) =>
      respond(response, { error: { message: `${call.text} ${call.headers.authorization}` } }, 500),
    );
    const failed = await app.chat("cheap", { messages: [{ role: "user", content: "a private prompt" }] });
    const refused = await app.post("/chat/completions", '{"a private prompt');
    await until("both are logged", () =>
      [failed.id, refused.id].every((id) => product.server.output.includes(`"requestId":"${id}"`)),
    );
    expect(failed.text).not.toContain("provider-secret-key");
    expect(product.server.output).not.toMatch(/private prompt|provider-secret-key|sk-nrouter-|correct horse/);
  });
});
