import { setTimeout as sleep } from "node:timers/promises";
import { answerFor, sse } from "./mock-answers";
import { EVENT_STREAM, respond } from "./mock-provider";
import { HELLO } from "./organization";

/** All that an SDK's stream gives. */
export async function collect(stream) {
  const items = [];
  for await (const item of await stream) items.push(item);
  return items;
}

export const chatText = (chunks) => chunks.map(({ choices }) => choices[0]?.delta.content ?? "").join("");

/** A provider script that sends some events and then waits until it is hung up on. */
export const hangAfter = (count) => (call, response) => {
  response.writeHead(200, EVENT_STREAM).write(
    answerFor(call)
      .slice(0, count)
      .map((event) => sse(event))
      .join(""),
  );
};

export const failWith = (status, headers) => (_call, response) =>
  respond(response, { error: { message: "The mock says no" } }, status, headers);

/** Writes each piece by itself, so that the gateway reads them apart. */
export async function writePieces(response, pieces) {
  response.writeHead(200, EVENT_STREAM).socket.setNoDelay();
  for (const piece of pieces) {
    response.write(piece);
    await sleep(1);
  }
  response.end();
}

/** Reads a stream until it holds `text`, and then hangs up. Gives the request id. */
export async function leaveAfter(app, body, text) {
  const leaving = new AbortController();
  const response = await app.fetch(
    "/chat/completions",
    { messages: HELLO, stream: true, ...body },
    { signal: leaving.signal },
  );
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let seen = ""; response.ok && !seen.includes(text);) {
    const { value, done } = await reader.read();
    if (done) break;
    seen += value;
  }
  leaving.abort();
  return response.headers.get("x-nr-request-id");
}
