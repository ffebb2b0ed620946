import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { llamaServerPath } from "../../scripts/programs.mjs";
import { HELLO, twoVariants } from "../support/organization";
import { useProduct } from "../support/product";
import { collect } from "../support/streams";
import { freePort, until } from "../support/wait";

const MODEL_FILE = fileURLToPath(new URL("../fixtures/tiny-random.gguf", import.meta.url));

describe.skipIf(!llamaServerPath() && !process.env.CI)("a real llama-server", () => {
  const product = useProduct();
  let llama, tap, app, running;
  /** Each reply as the server itself sent it. */
  let replies;

  beforeAll(async () => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    llama = spawn(
      llamaServerPath(),
      [
        "-m",
        MODEL_FILE,
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "-t",
        "1",
        "-c",
        "8192",
        "--offline",
        "--no-webui",
      ],
      { stdio: "ignore" },
    );
    await until("llama-server is ready", () =>
      fetch(`${url}/health`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    tap = createServer(async (request, response) => {
      const reply = await fetch(url + request.url, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: await readText(request),
      });
      response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") });
      const chunks = [];
      replies.push(chunks);
      for await (const chunk of reply.body) {
        chunks.push(chunk);
        response.write(chunk);
      }
      response.end();
    }).listen(0, "127.0.0.1");
    await once(tap, "listening");
  });

  afterAll(() => {
    tap?.close().closeAllConnections();
    llama?.kill();
  });

  beforeEach(async () => {
    replies = [];
    const { org } = product;
    const url = `http://127.0.0.1:${tap.address().port}`;
    await org.addModels(url, "openai", { openai: {} });
    await org.addModels(url, "anthropic", { anthropic: {} });
    app = await org.addKey();
  });

  /** Read from the raw text, by other means than the gateway's. */
  function reportedTokens() {
    const raw = Buffer.concat(replies[0]).toString();
    const last = (names) =>
      Number([...raw.matchAll(new RegExp(`"(?:${names})":\\s*(\\d+)`, "g"))].at(-1)?.[1] ?? 0);
    return {
      input_tokens: last("prompt_tokens|input_tokens") + last("cache_read_input_tokens"),
      output_tokens: last("completion_tokens|output_tokens"),
    };
  }

  const limits = { temperature: 0, max_tokens: 12 };
  const CALLS = {
    chat: async (model, stream) => {
      const body = { model, messages: HELLO, ...limits };
      const { completions } = app.openai.chat;
      return (await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body)))
        .choices[0].message.content;
    },
    completions: async (model, stream) => {
      const reply = app.openai.completions.create({ model, prompt: "Hello", stream, ...limits });
      return (stream ? await collect(reply) : [await reply])
        .map(({ choices }) => choices[0]?.text ?? "")
        .join("");
    },
    responses: async (model, stream) => {
      const reply = app.openai.responses.create({
        model,
        input: "Hello",
        stream,
        temperature: 0,
        max_output_tokens: 16,
      });
      return stream
        ? (await collect(reply)).map(({ delta }) => delta ?? "").join("")
        : (await reply).output_text;
    },
    messages: async (model, stream) => {
      const body = { model, messages: HELLO, ...limits };
      return (
        await (stream
          ? app.anthropic.messages.stream(body).finalMessage()
          : app.anthropic.messages.create(body))
      ).content[0].text;
    },
  };

  describe.each([false, true])("with stream %s", (stream) => {
    test.each([
      ["chat", "openai"],
      ["completions", "openai"],
      ["responses", "openai"],
      ["messages", "anthropic"],
      ["chat", "anthropic"],
      ["messages", "openai"],
    ])("%s on its %s format records the tokens that it reported", async (endpoint, model) => {
      running = await product.org.startTest({
        model,
        streaming: "measure",
        variants: twoVariants(model, model),
      });
      expect(await CALLS[endpoint](model, stream)).toMatch(/\S/);
      const reported = reportedTokens();
      expect(Math.min(reported.input_tokens, reported.output_tokens)).toBeGreaterThan(0);
      expect((await product.org.read(running, "results")).data).toMatchObject([
        { ...reported, success: true, streamed: stream },
      ]);
    });
  });
});
