import { PassThrough } from "node:stream";
import { beforeEach, describe, expect, test } from "vitest";
import { respond } from "../support/mock-provider";
import { twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { DATABASES, useProduct } from "../support/product";
import { answering, comparisonOf, furnishQuality, question, settled, startShadow } from "../support/quality";
import { until } from "../support/wait";

const DAY_MS = 86_400_000;
const variants = ["large", "small"].map((model) => ({ name: model, model }));

const asking = (number) => [{ role: "user", content: question(number) }];
const fileOf = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const questions = (count) =>
  fileOf(Array.from({ length: count }, (_, at) => ({ messages: asking(at + 1), max_tokens: 5 })));

const upload = (org, { id }, file, headers = {}) =>
  org.request("POST", `/ab-tests?testId=${id}&action=replay`, file, {
    "content-type": "application/x-ndjson",
    ...headers,
  });

const callsTo = ({ calls }, model) => calls.filter(({ body }) => body.model === model);
const wrongOnThirds = answering("Well,", (number) => number % 3 !== 0);

describe.each(DATABASES)("replay on the %s database", (database) => {
  const product = useProduct({ database });
  beforeEach(() => furnishQuality(product));

  test("each line goes to every variant once, and is judged", async () => {
    const { org, provider } = product;
    provider.on("small", wrongOnThirds);
    const running = await startShadow(org, { judge: { model: "judge" } });
    expect(await upload(org, running, questions(60))).toMatchObject({
      status: 200,
      body: { id: running.id, status: "running", lines: 60 },
    });
    const analysis = await settled(org, running, 60);
    expect(analysis).toMatchObject({
      pairs: 60,
      replay: { lines: 60, sent: 60 },
      judge: { judged: 60, trusted: true },
    });
    expect(comparisonOf(analysis, "judge_preference").difference).toBeCloseTo(-1 / 3, 9);
    expect([callsTo(provider, "large").length, callsTo(provider, "small").length]).toEqual([60, 60]);
    expect((await org.read(running, "audit")).find(({ action }) => action === "replay").details).toEqual({
      lines: 60,
    });
  });

  test("a draft keeps a file of every layout until it starts, and lines of one unit count as one", async () => {
    const { org, provider } = product;
    const draft = await org.createTest({
      kind: "shadow",
      model: "large",
      assignment_unit: "custom",
      variants,
    });
    const lines = [
      { model: "gpt-4o", messages: asking(1), stream: true, assignment_key: "one" },
      {
        custom_id: "a",
        method: "POST",
        url: "/v1/responses",
        body: { input: question(2) },
        assignment_key: "one",
      },
      { custom_id: "b", params: { model: "claude-haiku-4-5", max_tokens: 50, messages: asking(3) } },
      { prompt: question(4), completion: "The answer to learn" },
      { messages: [...asking(5), { role: "assistant", content: "The answer to learn", weight: 1 }] },
    ];
    const reply = await upload(org, draft, `\ufeff${fileOf(lines).replaceAll("\n", " \r\n\r\n")}`);
    expect([reply.body.lines, reply.body.status, provider.calls]).toEqual([5, "draft", []]);
    await org.act(draft, "start");
    expect((await settled(org, draft, 5)).variants.map(({ units }) => units)).toEqual([4, 4]);
    for (const model of ["large", "small"]) {
      const texts = callsTo(provider, model).map(({ text }) => text);
      expect(texts.map((text) => /twice (\d)/.exec(text)[1]).sort()).toEqual(["1", "2", "3", "4", "5"]);
      expect(texts.join()).not.toMatch(/to learn|assignment_key|custom_id/);
    }
  });

  test("one bad line refuses the whole file, however much follows it", async () => {
    const { org, provider } = product;
    const running = await startShadow(org);
    expect(
      await upload(org, running, `${questions(1200)}\n{"messages": 1}\n${questions(50_000)}`),
    ).toMatchObject({
      status: 400,
      body: { error: "Line 1202: messages must be an array.", line: 1202 },
    });
    expect((await upload(org, running, " \n\n")).body.error).toBe("The file holds no requests.");
    expect([(await org.read(running, "analysis")).replay, provider.calls]).toEqual([null, []]);
  });
});

describe.skipIf(!hasPostgres)("a replay that is interrupted", () => {
  const product = useProduct({ database: "postgres", ownClock: true });
  let org, provider, server;
  beforeEach(async () => {
    ({ org, provider, server } = product);
    await furnishQuality(product);
  });
  const storedFor = ({ id }) =>
    query(
      server.databaseUrl,
      "SELECT content_sealed FROM splitlane.replays JOIN splitlane.replay_lines ON replay_id = id WHERE test_id = $1",
      [id],
    );
  const progressOf = async (running) => (await org.read(running, "analysis")).replay;

  /** The challenger answers its first 40 calls, and holds the next until the function that this gives is called. */
  async function heldAfterForty(running) {
    const held = [];
    let seen = 0;
    provider.on("small", (...call) => (++seen <= 40 ? wrongOnThirds(...call) : held.push(call)));
    await upload(org, running, questions(99));
    await until("the second batch is open", () => seen === 64);
    provider.on("small", wrongOnThirds);
    return () => held.forEach((call) => wrongOnThirds(...call));
  }

  test("only a shadow test that is not completed takes a file", async () => {
    const live = await org.createTest({ model: "large", variants: twoVariants("large", "small") });
    const completed = await org.act(await startShadow(org), "complete");
    for (const [target, error] of [
      [live, /Only a shadow test/],
      [completed, /status is completed/],
    ])
      expect(await upload(org, target, questions(1))).toMatchObject({
        status: 409,
        body: { error: expect.stringMatching(error) },
      });
  });

  test("a file over the size is refused before it is read", async () => {
    const file = new PassThrough();
    file.write("\n");
    const reply = await upload(org, await startShadow(org), file, {
      "content-length": String(100 * 2 ** 20 + 1),
    });
    expect([reply.status, reply.body.error]).toEqual([413, expect.stringContaining("100 MB")]);
    file.destroy();
  });

  test.each([
    ["breaks off", ({ file }) => file.destroy(), "broken"],
    ["outlives its test", ({ file, running }) => org.act(running, "complete").then(() => file.end()), 409],
  ])("an upload that %s leaves nothing, and nothing is sent", async (_, interrupt, outcome) => {
    const [running, file] = [await startShadow(org), new PassThrough()];
    const replied = upload(org, running, file).then(
      ({ status }) => status,
      () => "broken",
    );
    file.write(questions(600));
    await until("a batch is stored", async () => (await storedFor(running)).length > 0);
    await server.passTime(11_000);
    await interrupt({ file, running });
    expect(await replied).toBe(outcome);
    await until("it is removed", async () => (await storedFor(running)).length === 0);
    expect([await progressOf(running), provider.calls]).toEqual([null, []]);
    expect(server.output).not.toContain('"level":"error"');
  });

  test("lines are sealed, and go when they expire or their test is completed", async () => {
    const waiting = async () => org.act(await startShadow(org), "pause");
    const [kept, ended] = [await waiting(), await waiting()];
    for (const target of [kept, ended]) await upload(org, target, questions(3));
    const stored = await storedFor(kept);
    expect(
      stored.map(({ content_sealed }) =>
        `${content_sealed}${Buffer.from(content_sealed, "base64url")}`.includes("twice"),
      ),
    ).toEqual([false, false, false]);
    await org.act(ended, "complete");
    await server.passTime(7 * DAY_MS - 3_600_000);
    expect([await storedFor(ended), (await storedFor(kept)).length]).toEqual([[], 3]);
    await server.passTime(3_600_000);
    expect([await storedFor(kept), provider.calls]).toEqual([[], []]);
  });

  test("a pause stops it, and a start sends the rest", async () => {
    const running = await startShadow(org);
    const release = await heldAfterForty(running);
    await org.act(running, "pause");
    release();
    await until("the open calls are counted", async () => (await progressOf(running)).sent === 64);
    await server.passTime(11_000);
    expect(callsTo(provider, "small")).toHaveLength(64);
    await org.act(running, "start");
    expect((await settled(org, running, 99)).pairs).toBe(99);
    expect(callsTo(provider, "small")).toHaveLength(99);
  });

  test("it pauses within the spend limit, and loses no line once the limit is raised", async () => {
    const running = await startShadow(org, { spend_limit: 0.008 });
    await upload(org, running, questions(99));
    await until("it is paused", async () => (await org.read(running)).status === "paused");
    await until("the batch that met the limit is stored", async () => (await progressOf(running)).sent > 32);
    const { spend, spend_stopped, pairs } = await org.read(running, "analysis");
    expect(spend_stopped).toBe("spend_limit");
    expect(spend).toBeLessThanOrEqual(0.008);
    // A pair costs $0.000148, so the limit has room for 54.
    expect(pairs).toBeGreaterThan(45);
    await org.act(running, "limit", { spend_limit: 1 });
    await org.act(running, "start");
    expect(await settled(org, running, 99)).toMatchObject({ pairs: 99, coverage: { reasons: [] } });
  });

  test("a 429 is waited out, and is no error of the challenger", async () => {
    let seen = 0;
    const limited = (response) =>
      respond(response, { error: { message: "Slow down" } }, 429, { "retry-after-ms": "20" });
    provider.on("small", (call, response) =>
      ++seen <= 5 ? limited(response) : wrongOnThirds(call, response),
    );
    const running = await startShadow(org);
    await upload(org, running, questions(40));
    const analysis = await settled(org, running, 40);
    expect(analysis).toMatchObject({ pairs: 40, coverage: { reasons: [] } });
    expect([
      comparisonOf(analysis, "error_rate").difference,
      seen,
      callsTo(provider, "large").length,
    ]).toEqual([0, 45, 40]);
  });

  test("after kill -9 it goes on, and counts no pair twice", async () => {
    const running = await startShadow(org, { judge: { model: "judge" } });
    await heldAfterForty(running);
    await server.stop("SIGKILL");
    await server.start();
    await server.passTime(31_000);
    const analysis = await settled(org, running, 99);
    expect(analysis).toMatchObject({ pairs: 99, replay: { lines: 99, sent: 99 }, judge: { judged: 99 } });
    expect(comparisonOf(analysis, "judge_preference").difference).toBeCloseTo(-1 / 3, 9);
    expect(await storedFor(running)).toEqual([]);
  });
});
