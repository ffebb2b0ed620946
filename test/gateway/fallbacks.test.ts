import { beforeEach, expect, test } from "vitest";
import { MOCK_TEXT } from "../support/mock-answers";
import { startMockProvider } from "../support/mock-provider";
import { HELLO, twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { failWith, hangAfter } from "../support/streams";
import { inParallel } from "../support/wait";

const product = useProduct();
let org, app, provider;

beforeEach(async () => {
  ({ org, provider } = product);
  await org.addModels(provider.url, "openai", {
    gpt: { pricing: { input: 1, output: 1 } },
    main: { fallbacks: ["gpt"], timeout_ms: 60_000 },
    hasty: { timeout_ms: 200 },
    impatient: { fallbacks: ["gpt"], first_byte_timeout_ms: 200 },
  });
  app = await org.addKey();
});

test("a 50/50 test across formats serves an unchanged client, also with one provider down", async () => {
  const other = await startMockProvider();
  await org.addModels(other.url, "anthropic", { claude: { fallbacks: ["gpt"] } });
  await org.addModels(provider.url, "openai", { "chat-experiment": { upstream_model: "gpt" } });
  const running = await org.startTest({
    model: "chat-experiment",
    assignment_unit: "end_user",
    streaming: "measure",
    variants: twoVariants("gpt", "claude"),
  });
  const round = async () => {
    const texts = await inParallel(40, 4, async (index) => {
      const body = { model: "chat-experiment", messages: HELLO, user: `user-${index}` };
      const { completions } = app.openai.chat;
      return (await (index % 2 ? completions.stream(body).finalChatCompletion() : completions.create(body)))
        .choices[0].message.content;
    });
    expect(texts).toEqual(Array(40).fill(MOCK_TEXT));
    const { data } = await org.read(running, "results", { limit: 40 });
    return new Set(data.map((row) => `${row.variant_name} ${row.served_model} ${row.fallback} ${row.cost}`));
  };

  expect(await round()).toEqual(new Set(["control gpt false 0.000017", "challenger claude false 0.000074"]));
  await other.stop();
  expect(await round()).toEqual(new Set(["control gpt false 0.000017", "challenger gpt true 0.000017"]));
});

test.each([429, 500, 529, 307])("a %i is followed by the fallback, in one row", async (status) => {
  provider.on("main", failWith(status, { location: `${provider.url}/v1/chat/completions` }));
  expect((await app.chat("main")).headers.get("x-nr-model")).toBe("gpt");
  expect(provider.calls.map(({ body }) => body.model)).toEqual(["main", "gpt"]);
  expect(await org.rows()).toMatchObject([{ served_model: "gpt", fallback: true, success: true }]);
});

test.each([
  [400, 400],
  [401, 502],
  [403, 502],
])("a %i gives %i, with no fallback", async (status, seen) => {
  provider.on("main", failWith(status));
  expect((await app.chat("main")).status).toBe(seen);
  expect(provider.calls).toHaveLength(1);
  expect(await org.rows()).toMatchObject([
    { success: false, outcome: "provider_error", cost: null, estimated_cost: null },
  ]);
});

test("a provider's refusal keeps its status, message and retry-after, in the caller's shape", async () => {
  provider.on("gpt", failWith(429, { "retry-after": "7" }));
  const { status, headers, body } = await app.post("/messages", {
    model: "gpt",
    max_tokens: 5,
    messages: HELLO,
  });
  expect([status, headers.get("retry-after")]).toEqual([429, "7"]);
  expect(body).toMatchObject({
    type: "error",
    error: { type: "rate_limit_error", message: "The mock says no" },
  });
});

test("the model's timeout gives 504, and its first-byte timeout the fallback", async () => {
  for (const model of ["hasty", "impatient"]) provider.on(model, () => {});
  expect((await app.chat("hasty")).status).toBe(504);
  expect((await app.chat("impatient", { stream: true })).status).toBe(200);
  expect(await org.rows()).toMatchObject([{ fallback: true }, { outcome: "timeout", success: false }]);
});

test("a caller who gives up before the first byte has met a failure", async () => {
  const leaving = new AbortController();
  provider.on("main", () => leaving.abort());
  await expect(app.chat("main", {}, { signal: leaving.signal })).rejects.toThrow();
  expect(await org.rows()).toMatchObject([
    { outcome: "client_aborted", success: false, latency_ms: null, fallback: false },
  ]);
});

test.each([
  ["/chat/completions", { messages: HELLO }, 2],
  ["/completions", { prompt: "Hello" }, 2],
  ["/responses", { input: "Hello" }, 4],
  ["/messages", { messages: HELLO, max_tokens: 5 }, 2],
])("%s relays an event while the provider still holds the rest", async (path, body, count) => {
  provider.on("gpt", hangAfter(count));
  const response = await app.fetch(path, { model: "gpt", stream: true, ...body });
  expect(response.headers.get("x-accel-buffering")).toBe("no");
  let seen = "";
  for await (const chunk of response.body) if ((seen += Buffer.from(chunk)).includes("Hello")) break;
  expect(seen).toContain("Hello");
});
