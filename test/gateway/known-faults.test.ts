import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { toNanos } from "@/lib/values/money";
import { answerFor, MOCK_TEXT, sse } from "../support/mock-answers";
import { EVENT_STREAM, respond } from "../support/mock-provider";
import { HELLO, twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { chatText, collect, leaveAfter, writePieces } from "../support/streams";
import { inParallel, until } from "../support/wait";

// Faults that other gateways have shipped. Most would make one variant look better than it is.
const product = useProduct();
let org, app, provider;

beforeEach(async () => {
  ({ org, provider } = product);
  await org.addModels(provider.url, "openai", {
    gpt: {},
    small: {},
    spare: {},
    guarded: { fallbacks: ["spare"] },
  });
  await org.addModels(provider.url, "anthropic", { claude: {}, "guarded-claude": { fallbacks: ["spare"] } });
  app = await org.addKey();
});

const withUsage = (usage) => (call, response) => respond(response, { ...answerFor(call), usage });
const message = (model, fields = {}) => ({ model, max_tokens: 100, messages: HELLO, ...fields });

test("a caller who leaves cancels the provider call, and is charged an estimate", async () => {
  await org.patch("/organization", { credit_balance: 10 });
  provider.on("gpt", async (call, response) => {
    response.writeHead(200, EVENT_STREAM);
    for (const event of answerFor(call, { text: "one two three ".padEnd(200, "more ") })) {
      response.write(sse(event));
      await sleep(50);
    }
  });
  await leaveAfter(app, { model: "gpt" }, "three");
  const rows = await org.rows();
  expect(rows).toMatchObject([{ outcome: "client_aborted", cost: null, latency_ms: null }]);
  expect(rows[0].estimated_cost).toBeGreaterThan(0);
  await until("the provider is hung up on", () => provider.calls[0].cancelled);
  const { credit_balance, credit_held } = await org.get("/organization");
  expect([toNanos(credit_balance), credit_held]).toEqual([toNanos(10) - toNanos(rows[0].estimated_cost), 0]);
});

test.each([
  [undefined, 0],
  [false, 0],
  [true, 1],
])(
  "with include_usage %s, usage is recorded and the caller sees %i usage chunks",
  async (include_usage, seen) => {
    const stream_options = include_usage === undefined ? undefined : { include_usage };
    const chunks = await collect(
      app.openai.chat.completions.create(message("gpt", { stream: true, stream_options })),
    );
    expect(chunks.filter(({ usage }) => usage)).toHaveLength(seen);
    expect(await org.rows()).toMatchObject([
      { input_tokens: 12, output_tokens: 5, cost: 0.000074, streamed: true, ttft_ms: expect.any(Number) },
    ]);
  },
);

test("a stream that opens with empty choices becomes a valid Messages stream", async () => {
  provider.on("gpt", (call, response) => respond(response, [{ choices: [] }, ...answerFor(call)]));
  expect(await app.anthropic.messages.stream(message("gpt")).finalMessage()).toMatchObject({
    content: [{ type: "text", text: MOCK_TEXT }],
    usage: { input_tokens: 12, output_tokens: 5 },
  });
});

describe.each(["gpt", "claude"])("streams from %s", (model) => {
  const text = "né 東 🦊";
  const bytesOf = (call, newline) =>
    Buffer.from(
      answerFor(call, { text })
        .map((event) => sse(event, newline))
        .join(""),
    );
  const readBothWays = async () => [
    chatText(await collect(app.openai.chat.completions.create(message(model, { stream: true })))),
    await app.anthropic.messages.stream(message(model)).finalText(),
  ];
  const usages = async () => (await org.rows()).map((row) => [row.input_tokens, row.output_tokens]);

  test.each(["\n", "\r\n"])("written a byte at a time with %j keep their text and usage", async (newline) => {
    provider.on(model, (call, response) =>
      writePieces(
        response,
        [...bytesOf(call, newline)].map((byte) => Buffer.of(byte)),
      ),
    );
    expect(await readBothWays()).toEqual([text, text]);
    expect(await usages()).toEqual([
      [12, 5],
      [12, 5],
    ]);
  });

  test("cut at random bytes keep their text and usage", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.noBias(fc.nat(5000)), { minLength: 1, maxLength: 30 }),
        fc.constantFrom("\n", "\r\n"),
        async (places, newline) => {
          provider.on(model, (call, response) => {
            const bytes = bytesOf(call, newline);
            const cuts = [0, ...places.map((place) => place % bytes.length).sort((a, b) => a - b)];
            return writePieces(
              response,
              cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1])),
            );
          });
          expect(await readBothWays()).toEqual([text, text]);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
    expect(await usages()).toEqual(Array(80).fill([12, 5]));
  });
});

test.each([
  ["guarded", 3, [{ error: { message: "Overloaded" } }]],
  ["guarded", 3, []],
  ["guarded-claude", 4, [{ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }]],
  ["guarded-claude", 4, []],
])(
  "%s failing after %i events with %j makes both SDKs throw, with no fallback",
  async (model, count, ending) => {
    provider.on(model, (call, response) =>
      respond(response, [...answerFor(call).slice(0, count), ...ending]),
    );
    const reason = ending.length > 0 ? /Overloaded/ : /before the answer was complete/;
    await expect(
      collect(app.openai.chat.completions.create(message(model, { stream: true }))),
    ).rejects.toThrow(reason);
    await expect(collect(app.anthropic.messages.create(message(model, { stream: true })))).rejects.toThrow(
      reason,
    );
    expect(await org.rows()).toMatchObject(
      Array(2).fill({ success: false, outcome: "provider_error", fallback: false }),
    );
    expect(provider.calls).toHaveLength(2);
  },
);

test("a gzipped 200 and 404 are both readable", async () => {
  const gzipped = (status, answer) => (call, response) =>
    response
      .writeHead(status, { "content-encoding": "gzip", "content-type": "application/json" })
      .end(gzipSync(JSON.stringify(answer ?? answerFor(call))));
  provider.on("gpt", gzipped(200));
  provider.on("small", gzipped(404, { error: { message: "No such deployment" } }));
  expect((await app.openai.chat.completions.create(message("gpt"))).choices[0].message.content).toBe(
    MOCK_TEXT,
  );
  expect(await org.rows()).toMatchObject([{ total_tokens: 17 }]);
  for (const call of [
    () => app.openai.chat.completions.create(message("small")),
    () => app.anthropic.messages.create(message("small")),
  ]) {
    await expect(call()).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining("No such deployment"),
    });
  }
});

test.each(["gpt", "small"])("a large integer keeps its digits on the way to %s", async (model) => {
  await org.startTest({
    model: "small",
    variants: twoVariants("gpt", { model: "spare", config_override: { top_p: 0.5 } }),
  });
  await app.post("/chat/completions", `{"model":"${model}","messages":[],"seed": 1234567890123456789}`);
  expect(provider.calls[0].text).toContain('"seed": 1234567890123456789');
});

test.each([
  [
    "Anthropic's cache",
    "claude",
    {
      input_tokens: 100,
      cache_creation_input_tokens: 2000,
      cache_read_input_tokens: 8000,
      output_tokens: 50,
    },
    "0.0073",
    10_100,
  ],
  [
    "OpenAI's cache",
    "gpt",
    { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 800 }, completion_tokens: 0 },
    "0.00056",
    1000,
  ],
  [
    "reasoning",
    "gpt",
    { prompt_tokens: 0, completion_tokens: 500, completion_tokens_details: { reasoning_tokens: 400 } },
    "0.005",
    0,
  ],
])("%s is priced once, at its own rate", async (_what, model, usage, cost, input_tokens) => {
  provider.on(model, withUsage(usage));
  for (const path of ["/chat/completions", "/messages"]) {
    const { headers } = await app.post(path, message(model));
    expect([headers.get("x-nr-cost-status"), headers.get("x-nr-request-cost")]).toEqual(["exact", cost]);
  }
  expect(await org.rows()).toMatchObject(Array(2).fill({ cost: Number(cost), input_tokens }));
});

test("usage in message_delta is a running total", async () => {
  provider.on("claude", (call, response) =>
    respond(
      response,
      answerFor(call, { input: 20 }).map((event) =>
        event.type === "message_delta" ? { ...event, usage: { input_tokens: 20, output_tokens: 30 } } : event,
      ),
    ),
  );
  await app.anthropic.messages.stream(message("claude")).finalMessage();
  expect(await org.rows()).toMatchObject([{ input_tokens: 20, output_tokens: 30 }]);
});

test("a dated name in the reply is priced as the catalogue's model", async () => {
  provider.on("small", (call, response) =>
    respond(response, { ...answerFor(call), model: "small-2026-03-01" }),
  );
  await app.chat("small");
  expect(await org.rows()).toMatchObject([{ served_model: "small", cost: 0.000074 }]);
});

test.each([
  ["gpt", "/chat/completions", "max_tokens", "max_completion_tokens"],
  ["claude", "/chat/completions", "max_tokens", "max_tokens"],
  ["claude", "/messages", "max_tokens", "max_tokens"],
  ["gpt", "/completions", "max_tokens", "max_tokens"],
  ["gpt", "/responses", "max_output_tokens", "max_output_tokens"],
])("an overridden limit reaches %s on %s as one field", async (model, path, sent, taken) => {
  const variant = { model, config_override: { max_completion_tokens: 32 } };
  await org.startTest({ model, variants: twoVariants(variant, variant) });
  await app.post(path, { model, messages: HELLO, [sent]: 64 });
  expect(Object.entries(provider.calls[0].body).filter(([name]) => name.startsWith("max_"))).toEqual([
    [taken, 32],
  ]);
});

test("a Messages call passes through untouched, without the caller's credentials", async () => {
  const sent = JSON.stringify(
    message("claude", {
      system: [{ type: "text", text: "Be brief", cache_control: { type: "ephemeral" } }],
      messages: [
        ...HELLO,
        { role: "assistant", content: [{ type: "thinking", thinking: "", signature: "c2lnbmVk" }] },
        ...HELLO,
      ],
    }),
  );
  await app.post("/messages?beta=true", sent, { headers: { "anthropic-beta": "some-beta", cookie: "a=b" } });
  const [call] = provider.calls;
  expect(call).toMatchObject({
    text: sent,
    query: "?beta=true",
    headers: { "anthropic-beta": "some-beta", "x-api-key": "provider-secret-key" },
  });
  expect(JSON.stringify(call.headers)).not.toMatch(/sk-nrouter|a=b/);
});

test("an end user is assigned on the id as sent, and Anthropic gets a hash", async () => {
  const running = await org.startTest({
    model: "gpt",
    assignment_unit: "end_user",
    variants: twoVariants("claude", "guarded-claude"),
  });
  const { variant } = await app.chat("gpt", { user: "a@example.test" });
  expect(await org.read(running, "assignment", { unit: "a@example.test" })).toEqual({ variant });
  expect(await org.rows()).toMatchObject([{ unit: "a@example.test" }]);
  expect(provider.calls[0].body.metadata.user_id).toMatch(/^[0-9a-f]{16,64}$/);
});

test("20 parallel calls of $0.30 on a budget of $1 serve three", async () => {
  await org.addModels(provider.url, "openai", { dear: { pricing: { input: 0, output: 1000 } } });
  provider.on("dear", async (call, response) =>
    respond(response, await sleep(100, answerFor(call, { output: 300 }))),
  );
  await org.patch(`/keys/${app.id}`, { budget: 1 });
  const replies = await inParallel(20, 20, () => app.chat("dear", { max_tokens: 300 }));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(3).fill(200), ...Array(17).fill(402)]);
  expect(await org.get("/organization")).toMatchObject({ credit_held: 0 });
  expect(await org.get("/keys")).toMatchObject([{ spend: 0.9 }]);
});

test("a NUL and a 10 KB end user do not spoil their batch", async () => {
  const running = await org.startTest({
    model: "gpt",
    assignment_unit: "end_user",
    variants: twoVariants("gpt", "small"),
  });
  const users = ["x\u0000y", randomBytes(5120).toString("hex"), "\ud800", ..."abcdefg"];
  const replies = await inParallel(10, 10, (index) => app.chat("gpt", { user: users[index] }));
  expect(replies.map(({ status }) => status)).toEqual(Array(10).fill(200));
  expect((await org.read(running, "results")).data.map(({ id }) => id).sort()).toEqual(
    replies.map(({ id }) => id).sort(),
  );
});
