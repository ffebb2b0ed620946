// Bodies pass through as bytes, and only parts of a reply are parsed. None of that may show.
import { brotliCompressSync, gzipSync } from "node:zlib";
import { beforeEach, describe, expect, test } from "vitest";
import { answerFor, MOCK_TEXT, sse } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { HELLO } from "../support/organization";
import { useProduct } from "../support/product";
import { chatText, collect, writePieces } from "../support/streams";

const product = useProduct();
let org, app, provider;

beforeEach(async () => {
  ({ org, provider } = product);
  for (const [name, kind, host] of [
    ["gpt", "openai", "chat_only"],
    ["claude", "anthropic", "other"],
    ["gpt-5-codex", "openai", "openai"],
  ]) {
    const { id } = await org.post("/providers", {
      name,
      kind,
      host,
      base_url: provider.url,
      api_key: "secret",
    });
    await org.post("/models", { name, provider_id: id });
  }
  app = await org.addKey();
});

const BYTE_ORDER_MARK = "\ufeff";
const PATH_OF = { gpt: "/chat/completions", claude: "/messages", "gpt-5-codex": "/responses" };
const LONG_TEXT = 'à\u00a0日本語 🦊 "quoted" \\ \n'.repeat(2000) + "end";
const SCHEMA = { type: "object", properties: { 数: { type: "integer", maximum: 123 } } };

const CALLS = {
  "/chat/completions": {
    messages: [{ role: "user", content: LONG_TEXT }],
    tools: [{ type: "function", function: { name: "f", parameters: SCHEMA } }],
  },
  "/messages": {
    max_tokens: 100,
    messages: [{ role: "user", content: LONG_TEXT }],
    tools: [{ name: "f", input_schema: SCHEMA }],
  },
  "/responses": {
    input: LONG_TEXT,
    store: false,
    tools: [{ type: "function", name: "f", parameters: SCHEMA }],
  },
};

const escaped = (json) =>
  json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

describe.each(Object.keys(PATH_OF))("the model %s", (model) => {
  test.each(Object.keys(CALLS))("gets the same call on %s however it is spelt", async (path) => {
    const body = { model, ...CALLS[path] };
    const spellings = [
      JSON.stringify(body),
      BYTE_ORDER_MARK + JSON.stringify(body, null, "\t").replaceAll("\n", "\r\n"),
      escaped(JSON.stringify(body)),
      JSON.stringify(body).replace("{", '{"model":"other","tools":[],'),
    ];
    for (const text of spellings) expect(await app.post(path, text)).toMatchObject({ status: 200 });
    const [first, ...others] = provider.calls;
    expect(first.path).toBe(`/v1${PATH_OF[model]}`);
    expect(first.text).toContain(JSON.stringify(LONG_TEXT));
    for (const { body } of others) expect(body).toEqual(first.body);
  });

  test("is heard from its first event if its stream begins with a byte-order mark", async () => {
    provider.on(model, (call, response) => {
      // Without the chunk that only gives the role, the first event of a chat holds text.
      const events = answerFor(call).slice(model === "gpt" ? 1 : 0);
      const bytes = Buffer.from(BYTE_ORDER_MARK + events.map((event) => sse(event)).join(""));
      return writePieces(response, [bytes.subarray(0, 1), bytes.subarray(1, 2), bytes.subarray(2)]);
    });
    const asked = { model, max_tokens: 100, messages: HELLO };
    expect(chatText(await collect(app.openai.chat.completions.create({ ...asked, stream: true })))).toBe(
      MOCK_TEXT,
    );
    expect(await app.anthropic.messages.stream(asked).finalText()).toBe(MOCK_TEXT);
  });

  test("is understood if its reply or its error begins with a byte-order mark", async () => {
    const marked = (status, answer) => (call, response) =>
      response.writeHead(status).end(BYTE_ORDER_MARK + JSON.stringify(answer ?? answerFor(call)));
    provider.on(model, marked(200));
    expect((await app.chat(model)).body).toMatchObject({ choices: [{ message: { content: MOCK_TEXT } }] });
    provider.on(model, marked(400, { error: { message: "Trop long" } }));
    expect((await app.chat(model)).body).toMatchObject({ error: { message: "Trop long" } });
  });
});

describe("embeddings", () => {
  const embed = () => app.post("/embeddings", { model: "gpt", input: "Hello" });
  const vector = Array.from({ length: 20_000 }, (_, index) => (index - 9) / 64);
  const replyWith = (embedding) => ({
    data: [0, 1, 2].map((index) => ({ embedding, index })),
    usage: { prompt_tokens: 7 },
  });

  test.each([
    ["float", "identity", (bytes) => bytes],
    ["float", "br", brotliCompressSync],
    ["base64", "gzip", gzipSync],
  ])("as %s in the encoding %s arrive whole, and are measured", async (encoding_format, encoding, pack) => {
    const base64 = Buffer.from(new Float32Array(vector).buffer).toString("base64");
    const text = JSON.stringify(replyWith(encoding_format === "float" ? vector : base64), null, 2);
    provider.on("gpt", (_call, response) =>
      response.writeHead(200, { "content-encoding": encoding }).end(pack(text)),
    );
    expect((await embed()).text).toBe(text);
    expect(await org.rows()).toMatchObject([{ success: true, input_tokens: 7 }]);
  });

  test("an error inside a 200 keeps its words and status, even if it has a field named like a vector", async () => {
    const error = { message: "Too long", code: 400, fields: { embedding: 'must not be "empty"' } };
    provider.on("gpt", (_call, response) => respond(response, { error }));
    expect(await embed()).toMatchObject({ status: 400, body: { error: { message: "Too long" } } });
  });

  test("an answer with such a field is still an answer", async () => {
    const reply = { ...replyWith([0.5]), notes: { embedding: 'in "float" form' } };
    provider.on("gpt", (_call, response) => respond(response, reply));
    expect(await embed()).toMatchObject({ status: 200, body: reply });
  });

  test.each(["NaN", "-nan", "-Infinity"])("a vector of %s is the provider's failure", async (number) => {
    const text = JSON.stringify(replyWith([0, 0])).replaceAll("[0,0]", `[${number},${number}]`);
    provider.on("gpt", (_call, response) => response.end(text));
    expect((await embed()).status).toBe(502);
  });
});
