import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { Readable } from "node:stream";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { startLoad } from "../support/load";
import { answerFor, sse } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { Organization } from "../support/organization";
import { useProduct } from "../support/product";
import { failWith } from "../support/streams";
import { inParallel, until } from "../support/wait";

const product = useProduct({ nodeArgs: ["--max-old-space-size=512"] });
const MEGABYTE = Buffer.alloc(1024 * 1024, "x");
let app, load;

beforeEach(async () => {
  await product.org.addModels(product.provider.url, "openai", { large: {}, endless: {} });
  app = await product.org.addKey();
  load = startLoad([app], "large", 4, 10);
});

afterEach(async () => {
  await load.more(20).finally(load.stop);
  expect([...load.statuses]).toEqual([200]);
});

/** Gives the status, which has to come while the last megabyte is still held back. */
async function sendHundredMegabytes(path, headers, method = "POST") {
  const request = httpRequest(app.url + path, { method, headers }).on("error", () => {});
  Readable.from(Array(99).fill(MEGABYTE)).pipe(request, { end: false });
  const [response] = await once(request, "response");
  request.destroy();
  return response.statusCode;
}

describe("under a 512 MB heap, while other calls go on", () => {
  test.each([{ "content-length": 100 * MEGABYTE.length }, {}])(
    "a 100 MB body with the headers %j is refused before its end",
    async (length) => {
      const { org } = product;
      const dashboard = { origin: app.url, cookie: org.client.cookie, "content-type": "application/json" };
      const statuses = await Promise.all([
        ...Array.from({ length: 4 }, () =>
          sendHundredMegabytes("/v1/chat/completions", { authorization: `Bearer ${app.key}`, ...length }),
        ),
        sendHundredMegabytes(org.url("/keys"), { ...dashboard, ...length }),
      ]);
      expect(statuses).toEqual(Array(5).fill(413));
    },
  );

  /** About 20 MB, with a character that makes V8 keep two bytes for each, and what looks like an integer that a double cannot hold. */
  const largeBody = (model, megabytes = 20) =>
    Buffer.from(
      `{"model":"${model}","messages":[{"role":"user","content":"日: 12345678901234567890 ${"some words ".repeat(megabytes * 95_000)}"}]}`,
    );

  /** A provider that reads each body and keeps none. It answers once `holdUntil` bodies have come. */
  async function startSink(holdUntil = 1) {
    const held = [];
    const sink = { calls: 0 };
    const server = createServer((request, response) =>
      request.resume().on("end", () => {
        held.push(() => respond(response, answerFor({ path: request.url, body: {} })));
        if (++sink.calls >= holdUntil) for (const answer of held.splice(0)) answer();
      }),
    ).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return Object.assign(sink, { url: `http://127.0.0.1:${server.address().port}` });
  }

  test.each(["openai", "anthropic"])(
    "each of fifty 20 MB bodies for a metered %s model is served or gets 503",
    async (kind) => {
      const org = await Organization.create(product.owner);
      const sink = await startSink(2);
      await org.addModels(sink.url, kind, { heavy: {} });
      const heavy = await org.addKey({ budget: 1e6 });
      const body = largeBody("heavy");
      const replies = await inParallel(50, 50, (index) =>
        heavy.post("/chat/completions", index % 5 ? body : Readable.from([body])),
      );

      const refused = replies.filter(({ status }) => status !== 200);
      expect(
        new Set(refused.map(({ status, headers }) => `${status} ${headers.get("retry-after")}`)),
      ).toEqual(new Set(["503 1"]));
      expect([sink.calls, (await org.get("/requests")).total]).toEqual([
        50 - refused.length,
        50 - refused.length,
      ]);
      expect((await heavy.post("/chat/completions", body)).status).toBe(200);
    },
  );

  test("twenty open calls of half a million tiny values each keep only their bytes", async () => {
    const org = await Organization.create(product.owner);
    const sink = await startSink(20);
    await org.addModels(sink.url, "openai", { heavy: {} });
    const heavy = await org.addKey();
    const body = JSON.stringify({ model: "heavy", messages: [], ...Array(95).fill(Array(5000).fill({})) });
    const replies = [];
    while (replies.push(heavy.post("/chat/completions", body)) < 20)
      await until("the provider has it", () => sink.calls === replies.length);
    expect(new Set((await Promise.all(replies)).map(({ status }) => status))).toEqual(new Set([200]));
  });

  test("a large call goes to its fallback whole, after only its bytes were kept", async () => {
    await product.org.addModels(product.provider.url, "openai", { failing: { fallbacks: ["endless"] } });
    product.provider.on("failing", failWith(500));
    expect((await app.post("/chat/completions", largeBody("failing", 2))).status).toBe(200);
    expect(product.provider.calls.find(({ body }) => body.model === "endless").text).toBe(
      largeBody("endless", 2).toString(),
    );
  });

  test("a 30 MB text is searched for 500 phrases", async () => {
    const org = await Organization.create(product.owner);
    await org.addModels((await startSink()).url, "openai", { heavy: {} });
    await org.patch("/organization", {
      blocked_phrases: Array.from({ length: 500 }, (_, index) => `some words some ${index}!`),
    });
    const heavy = await org.addKey();
    const body = largeBody("heavy", 30);
    expect((await heavy.post("/chat/completions", body)).status).toBe(200);
    body.write("some words some 499!", body.length - 100);
    expect((await heavy.post("/chat/completions", body)).body.error.code).toBe("guardrail_blocked");
  });

  test.each(["POST", "GET"])(
    "a body that is sent to a page with %s is refused before its end",
    async (method) => {
      expect(
        await sendHundredMegabytes("/sign-in", { "content-length": 100 * MEGABYTE.length }, method),
      ).toBe(405);
    },
  );

  test("a flood of feedback gets 429, and other organizations' feedback goes through", async () => {
    const other = await Organization.create(product.owner);
    await other.addModels(product.provider.url, "openai", { large: {} });
    const quiet = await other.addKey();
    const rating = async (key) => ({
      metric: "thumbs_up",
      value: true,
      request_id: (await key.chat("large")).id,
    });
    const [batch, single] = [JSON.stringify(Array(1000).fill(await rating(app))), await rating(quiet)];
    const [flood, own] = await Promise.all([
      inParallel(64, 32, () => app.post("/feedback", batch)),
      inParallel(10, 2, () => quiet.post("/feedback", single)),
    ]);
    expect(new Set(flood.map(({ status, headers }) => `${status} ${headers.get("retry-after")}`))).toEqual(
      new Set(["200 null", "429 1"]),
    );
    expect(new Set(own.map(({ status }) => status))).toEqual(new Set([200]));
    expect(
      (await inParallel(3, 1, () => app.post("/feedback", batch))).map(({ body }) => body.recorded),
    ).toEqual([1000, 1000, 1000]);
  });

  test("a body nested 100,000 deep is refused", async () => {
    const body = `{"model":"large","messages":${"[".repeat(100_000)}${"]".repeat(100_000)}}`;
    for (const reply of [
      await app.post("/chat/completions", body),
      await app.post("/feedback", body),
      await product.org.request("POST", "/keys", body),
    ]) {
      expect([reply.status, reply.text]).toEqual([400, expect.stringContaining("nested deeper than 200")]);
    }
  });

  test("30 MB of tiny values are refused", async () => {
    expect(
      (await app.post("/chat/completions", `{"model":"large","messages":[${"{},".repeat(10_000_000)}{}]}`))
        .status,
    ).toBe(400);
  });

  const event = Buffer.from(sse({ choices: [{ index: 0, delta: { content: "x".repeat(500_000) } }] }));
  test.each([
    ["buffered reply", 200, false, MEGABYTE],
    ["error", 500, false, MEGABYTE],
    ["line in a stream", 200, true, MEGABYTE],
    ["stream of events", 200, true, event],
  ])("an endless %s is cut off", async (_what, status, stream, piece) => {
    product.provider.on("endless", (_call, response) => {
      if (stream) response.write("data: ".repeat(Number(piece === MEGABYTE)));
      else response.writeHead(status);
      new Readable({
        read() {
          this.push(piece);
        },
      }).pipe(response);
    });
    expect((await app.chat("endless", { stream })).text.slice(-300)).toContain("too large");
    await until(
      "the provider is hung up on",
      () => product.provider.calls.find(({ body }) => body.model === "endless").cancelled,
    );
  });
});
