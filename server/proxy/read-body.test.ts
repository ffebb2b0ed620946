import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { MemoryBudget } from "@/lib/system/memory-budget";
import { until } from "../../test/support/wait";
import { LARGE_BODY_BYTES } from "./large-bodies";
import { readBody } from "./read-body";

const COUNT = 8;
const SIZE = LARGE_BODY_BYTES + 1;
const MB = 1024 * 1024;

/**
 * Sends large bodies whose last bytes arrive together. Gives what the server saw as each was handed over for parsing, or
 * refused. `onParse` is called in place of parsing, and `onArrived` once all the bodies are whole.
 */
async function endTogether({
  budget = new MemoryBudget(2 ** 32),
  isChunked = false,
  onParse,
  onArrived,
} = {}) {
  const [seen, requests] = [[], []];
  let release;
  const lastBytesMayGo = new Promise((resolve) => (release = resolve));
  let [nearlyWhole, whole, timersFired] = [0, 0, 0];

  const server = createServer(async (request, response) => {
    requests.push(request);
    const claim = budget.claim();
    const reading = readBody(request, claim);
    let received = 0;
    const countBytes = ({ length }) => {
      if ((received += length) === SIZE - 1 && ++nearlyWhole === COUNT) release();
    };
    // Listening any earlier would start the stream before its reader is there.
    request.once("resume", () => request.on("data", countBytes));
    request.once("end", () => ++whole === COUNT && onArrived?.());
    const outcome = await reading.then(
      ({ length }) => length,
      ({ message }) => message,
    );
    seen.push({ outcome, timersFired, used: budget.used });
    // This stands for another call, which needs the event loop to go round.
    setTimeout(() => timersFired++);
    onParse?.(requests);
    claim.shrink(0);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  async function* body() {
    yield Buffer.alloc(SIZE - 1);
    await lastBytesMayGo;
    yield Buffer.alloc(1);
  }
  const url = `http://127.0.0.1:${server.address().port}`;
  const headers = isChunked ? {} : { "content-length": String(SIZE) };
  const send = () => fetch(url, { method: "POST", headers, duplex: "half", body: body() });
  await Promise.allSettled(Array.from({ length: COUNT }, send));
  await until("every body is read or refused", () => seen.length === COUNT);
  return seen;
}

const IN_TURNS = Array.from({ length: COUNT }, (_, timersFired) => ({ outcome: SIZE, timersFired }));

test("other calls get a turn between large bodies that end together", async () => {
  expect(await endTogether()).toMatchObject(IN_TURNS);
});

test("the same holds when the bodies have had to wait for memory", async () => {
  const budget = new MemoryBudget(2 ** 32);
  const other = budget.claim();
  await other.resize(budget.total - COUNT * SIZE - MB);
  const onArrived = () => sleep(100).then(() => other.shrink(0));
  expect(await endTogether({ budget, onArrived })).toMatchObject(IN_TURNS);
});

test.each([false, true])(
  "a large body claims only its own size while it waits (chunked: %s)",
  async (isChunked) => {
    const used = (await endTogether({ isChunked })).map((each) => each.used);
    const toPrepareOne = used.at(-1);
    expect(toPrepareOne).toBeGreaterThan(SIZE);
    // At the first turns, some of the others may not have ended yet.
    expect(used.slice(-3)).toEqual([2, 1, 0].map((waiting) => toPrepareOne + waiting * SIZE));
  },
);

test("a large body is not parsed once its caller has left", async () => {
  let isWhole = false;
  const seen = await endTogether({
    onArrived: () => (isWhole = true),
    onParse: (requests) => isWhole && requests.forEach(({ socket }) => socket.destroy()),
  });
  expect(seen.at(-1).outcome).toBe("The caller left before the call was sent");
});
