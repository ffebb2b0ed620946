import { AzureOpenAI } from "openai";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { MOCK_TEXT } from "../support/mock-answers";
import { HELLO, Organization, twoVariants } from "../support/organization";
import { hasPostgres } from "../support/postgres";
import { useProduct } from "../support/product";
import { startGatewayBeside } from "../support/server";
import { chatText, collect, failWith } from "../support/streams";
import { inParallel } from "../support/wait";

const product = useProduct();
let org, app, provider;

beforeEach(async () => {
  ({ org, provider } = product);
  await org.addModels(provider.url, "openai", { "Team/GPT 4": { upstream_model: "gpt" }, small: {} });
  await org.addModels(provider.url, "anthropic", { claude: {} });
  app = await org.addKey();
});

const azure = (deployment) =>
  new AzureOpenAI({
    endpoint: app.url,
    apiKey: app.key,
    apiVersion: "2024-10-21",
    deployment,
    maxRetries: 0,
  });

const post = (path, body, headers = {}) =>
  fetch(app.url + path, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "api-key": app.key, ...headers },
  });

test("Azure's SDK is served, with the deployment as the model and its version and key left behind", async () => {
  const client = azure("Team/GPT 4");
  const body = { model: "small", messages: HELLO };
  expect((await client.chat.completions.create(body)).choices[0].message.content).toBe(MOCK_TEXT);
  expect(chatText(await collect(client.chat.completions.create({ ...body, stream: true })))).toBe(MOCK_TEXT);
  await client.embeddings.create({ model: "", input: "Hi", encoding_format: "float" });
  expect((await azure().responses.create({ model: "small", input: "Hi" })).output_text).toBe(MOCK_TEXT);
  expect((await azure().models.list()).data).toHaveLength(3);
  expect(provider.calls.map(({ path, query, body }) => `${path}${query} ${body.model}`)).toEqual([
    "/v1/chat/completions gpt",
    "/v1/chat/completions gpt",
    "/v1/embeddings gpt",
    "/v1/responses small",
  ]);
  expect(JSON.stringify(provider.calls)).not.toContain(app.key);
});

test("a call whose only model is in its path enters a test, and can be translated", async () => {
  const running = await org.startTest({ model: "small", variants: twoVariants("claude", "claude") });
  const reply = await post("/openai/deployments/Small/chat/completions?api-version=1", { messages: HELLO });
  expect((await reply.json()).choices[0].message.content).toBe(MOCK_TEXT);
  expect(await org.rows()).toMatchObject([{ test_id: running.id, served_model: "claude" }]);
});

test.each([
  ["/openai/v1/chat/completions?api-version=preview&beta=true", 200, "?beta=true"],
  ["/v1/openai/deployments/small/chat/completions/", 200, ""],
  ["/openai/deployments/unknown/chat/completions", 404, undefined],
  ["/openai/deployments/small/images/generations", 404, undefined],
  ["/openai/deployments/chat/completions", 400, undefined],
])("%s gives %i", async (path, status, query) => {
  const reply = await post(path, { model: "small", messages: HELLO });
  expect([reply.status, provider.calls[0]?.query]).toEqual([status, query]);
  expect(reply.headers.has("x-nr-request-id")).toBe(true);
});

const origin = "https://app.example.test";
const preflight = (path) =>
  fetch(app.url + path, {
    method: "OPTIONS",
    headers: {
      origin,
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization,x-stainless-os",
    },
  });

test.each(["/v1/chat/completions", "/chat/completions", "/v1/feedback", "/openai/responses"])(
  "a browser's preflight for %s is allowed, with no key",
  async (path) => {
    const { status, headers } = await preflight(path);
    expect(status).toBe(204);
    expect(Object.fromEntries(headers)).toMatchObject({
      "access-control-allow-origin": "*",
      "access-control-allow-headers": "authorization,x-stainless-os",
    });
  },
);

test.each([
  ["a reply", { model: "small" }, "x-nr-request-cost"],
  ["a stream", { model: "small", stream: true }, "x-nr-model"],
  ["a refusal", { model: "unknown" }, "x-nr-request-id"],
])("a web page may read %s and its headers", async (_what, fields, name) => {
  const reply = await post("/v1/chat/completions", { messages: HELLO, ...fields }, { origin });
  await reply.text();
  expect(reply.headers.get("access-control-allow-origin")).toBe("*");
  expect(reply.headers.get("access-control-expose-headers").split(", ")).toContain(name);
  expect(reply.headers.has("access-control-allow-credentials")).toBe(false);
});

test("the dashboard's API stays closed to other pages", async () => {
  const replies = [await preflight("/api/keys"), await org.request("GET", "/keys", undefined, { origin })];
  expect(replies.map(({ headers }) => headers.get("access-control-allow-origin"))).toEqual([null, null]);
});

test("each change to one of many models applies from the next call on", async () => {
  const served = async (model) => {
    const { status } = await app.chat(model);
    return status === 200 ? provider.calls.at(-1).body.model : status;
  };
  const listed = async () => (await app.openai.models.list()).data.map(({ id }) => id);
  const added = await org.addModels(
    provider.url,
    "openai",
    Object.fromEntries([..."abcdefghij"].map((name) => [name, {}])),
  );
  expect(await served("a")).toBe("a");

  await org.patch(`/models/${added.a.id}`, { upstream_model: "next" });
  expect(await served("a")).toBe("next");
  await org.patch(`/models/${added.b.id}`, { name: "z" });
  expect([await served("b"), await served("z")]).toEqual([404, "b"]);
  await org.delete(`/models/${added.c.id}`);
  expect(await served("c")).toBe(404);
  await org.patch(`/providers/${added.a.provider_id}`, { api_key: "another-secret-key" });
  expect(await served("d")).toBe("d");
  expect(provider.calls.at(-1).headers.authorization).toBe("Bearer another-secret-key");

  // Two models that fall back on each other.
  await org.patch(`/models/${added.d.id}`, { fallbacks: ["e"] });
  await org.patch(`/models/${added.e.id}`, { fallbacks: ["d"] });
  provider.on("d", failWith(500));
  expect(await served("d")).toBe("e");
  expect(await listed()).toEqual(["a", "claude", ..."defghij", "small", "Team/GPT 4", "z"]);
});

test.runIf(hasPostgres)(
  "another gateway follows changes that are made at the same time, also to models that swap names",
  async () => {
    const other = await startGatewayBeside(product.server);
    onTestFinished(() => other.remove());
    const names = Array.from({ length: 24 }, (_, index) => `m${index}`);
    const added = await org.addModels(
      provider.url,
      "openai",
      Object.fromEntries(names.map((name) => [name, {}])),
    );
    const served = async (model) => (await app.at(other.url).chat(model)).body.model;
    await inParallel(names.length / 2, 12, async (pair) => {
      const [one, two] = names.slice(2 * pair);
      for (const [model, from, to] of [
        [one, one, `spare ${pair}`],
        [two, two, one],
        [one, `spare ${pair}`, two],
      ]) {
        await org.patch(`/models/${added[model].id}`, { name: to });
        expect([await served(from), await served(to)]).toEqual([undefined, model]);
      }
    });

    const stranger = await (await Organization.create(product.owner)).addKey();
    expect((await stranger.at(other.url).chat("m0")).status).toBe(404);
  },
);
