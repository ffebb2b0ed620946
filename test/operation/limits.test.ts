import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { Readable } from "node:stream";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { startLoad } from "../support/load";
import { sse } from "../support/mock-answers";
import { useProduct } from "../support/product";
import { until } from "../support/wait";

const product = useProduct({ nodeArgs: ["--max-old-space-size=512"] });
const MEGABYTE = Buffer.alloc(1024 * 1024, "x");
let app, load;

beforeEach(async () => {
  await product.org.addModels(product.provider.url, "openai", { large: {}, endless: {} });
  app = await product.org.addKey();
  load = startLoad([app], "large", 4);
});

afterEach(async () => {
  await load.more(20).finally(load.stop);
  expect([...load.statuses]).toEqual([200]);
});

/** Gives the status, which has to come while the last megabyte is still held back. */
async function sendHundredMegabytes(path, headers) {
  const request = httpRequest(app.url + path, { method: "POST", headers }).on("error", () => {});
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
