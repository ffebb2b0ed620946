import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { MemoryBudget } from "@/lib/system/memory-budget";
import { LARGE_BODY_BYTES } from "./large-bodies";
import { readBody } from "./read-body";

const COUNT = 8;
const SIZE = LARGE_BODY_BYTES + 1;

/** Sends large bodies whose last bytes arrive together. Gives what the server saw as each was handed over for parsing. */
async function endTogether() {
  const budget = new MemoryBudget(2 ** 32);
  const seen = [];
  let turn = 0;
  let counting = setImmediate(function count() {
    turn++;
    counting = setImmediate(count);
  });

  let release;
  const lastBytesMayGo = new Promise((resolve) => (release = resolve));
  let waiting = 0;
  const server = createServer(async (request, response) => {
    const claim = budget.claim();
    const reading = readBody(request, claim);
    let received = 0;
    const countBytes = ({ length }) => {
      if ((received += length) === SIZE - 1 && ++waiting === COUNT) release();
    };
    // Listening any earlier would start the stream before its reader is there.
    request.once("resume", () => request.on("data", countBytes));
    const body = await reading;
    seen.push({ turn, used: budget.used });
    claim.shrink(0);
    response.end(String(body.length));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    clearImmediate(counting);
    server.close();
  });

  async function* body() {
    yield Buffer.alloc(SIZE - 1);
    await lastBytesMayGo;
    yield Buffer.alloc(1);
  }
  const send = async () => {
    const options = { method: "POST", headers: { "content-length": String(SIZE) }, duplex: "half" };
    const reply = await fetch(`http://127.0.0.1:${server.address().port}`, { ...options, body: body() });
    return Number(await reply.text());
  };
  expect(await Promise.all(Array.from({ length: COUNT }, send))).toEqual(Array(COUNT).fill(SIZE));
  return seen;
}

test("other calls get a turn between large bodies that end together", async () => {
  const turns = (await endTogether()).map(({ turn }) => turn);
  expect(new Set(turns).size).toBe(COUNT);
});

test("a large body that waits for its turn claims only its own size", async () => {
  const used = (await endTogether()).map((each) => each.used);
  const toPrepareOne = used.at(-1);
  expect(toPrepareOne).toBeGreaterThan(SIZE);
  expect(used).toEqual(used.map((_, index) => toPrepareOne + (COUNT - 1 - index) * SIZE));
});
