// Answers at once, with about 850 bytes, a stream or vectors. Usage: node mock-provider.mjs PORT
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { REPLIES } from "./traffic/replies.mjs";
import { draws, prose, token } from "./traffic/texts.mjs";

const DIMENSIONS = 1536;
const draw = draws(0);

/** Gives one of `count` things, which are made beforehand so that the mock takes little of the machine. */
function anyOf(count, make) {
  const made = Array.from({ length: count }, make);
  return () => made[draw(count)];
}

const spelt = (text) => ({ text, json: JSON.stringify(text) });
const answer = anyOf(1000, () => prose(draw, 540));
const TOKENS = {
  english: anyOf(1000, () => spelt(token(draw))),
  japanese: anyOf(1000, () => spelt(token(draw, "japanese"))),
};
const padding = anyOf(1000, () => draw(36 ** (1 + draw(6))).toString(36));
const vector = anyOf(100, () =>
  Buffer.from(JSON.stringify(Array.from({ length: DIMENSIONS }, () => (draw(2e8) - 1e8) / 1e9))),
);

/** A call that asks about a ticket gets its number back, in words that differ by model. The judge checks that number. */
function textFor({ model, messages, response_format }) {
  const prompt = messages?.at(-1).content;
  const ticket = typeof prompt === "string" && /ticket \d+\./.exec(prompt.slice(0, 200))?.[0];
  if (model === "judge") {
    const [first, second] = prompt
      .split("<<BEGIN ")
      .slice(-2)
      .map((answer) => answer.includes(ticket));
    return JSON.stringify({
      reason: "By the number.",
      better: first === second ? "tie" : first ? "first" : "second",
    });
  }
  if (response_format)
    return JSON.stringify({ summary: answer(), tags: ["a", "b"], urgent: false, closing: "THE END" });
  return `${answer()}${ticket ? `${model} on ${ticket} ` : ""}THE END`;
}

/** The token limit is the number of chunks, and a call that is mostly outside ASCII is answered in Japanese. */
async function stream(response, format, body, usage) {
  const { gap_ms, messages, input = messages } = body;
  const chunks = body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens;
  const language = /[\x80-\xff]{60}/.test(input.at(-1).content) ? "japanese" : "english";
  const pieces = [...Array.from({ length: chunks - 1 }, TOKENS[language]), spelt("THE END")];
  const text = pieces.map((piece) => piece.text).join("");
  const { opening, delta, closing } = format.stream(body, text, usage, chunks);
  const events = [...opening, ...pieces.map(({ json }, index) => delta(json, index, padding())), ...closing];
  const framed = events.map((event) => `${Buffer.byteLength(event).toString(16)}\r\n${event}\r\n`);
  // Each event is an HTTP chunk of its own. Framing them here is much cheaper than a write for each.
  response.writeHead(200, { "content-type": "text/event-stream" }).chunkedEncoding = false;
  for (const chunk of gap_ms ? framed.splice(0, opening.length + chunks - 1) : []) {
    response.write(chunk);
    await sleep(gap_ms);
  }
  response.end(`${framed.join("")}0\r\n\r\n`);
}

const vectors = ({ input }) =>
  Buffer.concat([
    ...input.flatMap((_, index) => [
      Buffer.from(
        `${index ? "}," : '{"object":"list","data":['}{"object":"embedding","index":${index},"embedding":`,
      ),
      vector(),
    ]),
    Buffer.from('}],"model":"THE END","usage":{"prompt_tokens":900,"total_tokens":900}}'),
  ]);

const send = (response, status, bytes) =>
  response
    .writeHead(status, { "content-type": "application/json", "content-length": bytes.length })
    .end(bytes);

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    // A body that is not JSON ends the mock, and so the benchmark. Latin-1 is the cheapest way to find out.
    const body = JSON.parse(Buffer.concat(chunks).toString("latin1") || "{}");
    if (request.url === "/v1/embeddings") return send(response, 200, vectors(body));
    const format = REPLIES[request.url];
    if (!format) return send(response, 404, Buffer.from("{}"));
    const { tokens_used: usage = [230, 50] } = body;
    if (body.stream) return stream(response, format, body, usage);
    send(response, 200, Buffer.from(JSON.stringify(format.whole(body, textFor(body), usage))));
  });
}).listen({ port: Number(process.argv[2]), host: "127.0.0.1", backlog: 4096 });
