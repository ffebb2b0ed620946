import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_REPLAY_LINE_BYTES } from "./limits";
import { readLine } from "./read-line";
import { splitLines } from "./split-lines";

const USER = { role: "user", content: "Hello" };
const ANSWER = { role: "assistant", content: "Hi" };
const messages = [USER];
const tools = [{ type: "function", function: { name: "f", parameters: {} } }];

const read = (line) =>
  readLine({
    number: 7,
    bytes: Buffer.from(typeof line === "string" || line instanceof Buffer ? line : JSON.stringify(line)),
  });
const callIn = (line) => {
  const { path, body } = read(line);
  return [path, JSON.parse(body)];
};

test.each([
  ["/chat/completions", { messages }],
  ["/chat/completions", { model: "gpt-4o", messages, max_tokens: 5, top_k: 3, vendor_field: 1 }],
  ["/chat/completions", { model: "mistral", messages: [USER, ANSWER] }],
  ["/chat/completions", { model: "claude-haiku-4-5", max_tokens: 5, messages, tools }],
  ["/chat/completions", { model: "claude-haiku-4-5", max_tokens: 5, messages, user: "u" }],
  [
    "/chat/completions",
    { max_tokens: 5, metadata: { user_id: "u" }, messages: [{ role: "system", content: "" }, USER] },
  ],
  ["/messages", { model: "claude-haiku-4-5", max_tokens: 5, messages: [USER, ANSWER] }],
  ["/messages", { max_tokens: 5, messages, metadata: { user_id: "u" } }],
  ["/messages", { max_tokens: 5, messages, system: "Be brief" }],
  ["/messages", { max_tokens: 5, messages, tools: [{ name: "f", input_schema: {} }] }],
  [
    "/messages",
    { max_tokens: 5, messages: [{ role: "user", content: [{ type: "tool_result", tool_use_id: "a" }] }] },
  ],
  ["/responses", { input: "Hello" }],
  ["/responses", { input: messages, instructions: "Be brief" }],
  ["/completions", { prompt: "Hello", max_tokens: 5 }],
])("a plain body is kept as it is, for %s: %j", (path, body) => {
  expect(callIn(body)).toEqual([path, body]);
});

test.each([
  [
    "OpenAI's batch",
    { custom_id: "1", method: "POST", url: "/v1/responses", body: { input: "a" } },
    "/responses",
    { input: "a" },
  ],
  [
    "Azure's batch",
    { custom_id: "1", url: "/chat/completions", body: { messages: [USER, ANSWER] } },
    "/chat/completions",
    { messages: [USER, ANSWER] },
  ],
  ["a batch with no url", { custom_id: "1", body: { prompt: "a" } }, "/completions", { prompt: "a" }],
  [
    "Anthropic's batch",
    { custom_id: "1", params: { messages, max_tokens: 5 } },
    "/messages",
    { messages, max_tokens: 5 },
  ],
  [
    "a supervised example",
    {
      messages: [USER, { ...ANSWER, weight: 0 }, USER, { ...ANSWER, weight: 1 }],
      tools,
      parallel_tool_calls: false,
    },
    "/chat/completions",
    { messages: [USER, ANSWER, USER], tools, parallel_tool_calls: false },
  ],
  [
    "a preference example",
    { input: { messages, tools }, preferred_output: [ANSWER], non_preferred_output: [ANSWER] },
    "/chat/completions",
    { messages, tools },
  ],
  [
    "a reinforcement example",
    { messages, reference_answer: "Hi", "a.b": 1, metadata: { set: 1 } },
    "/chat/completions",
    { messages },
  ],
  [
    "a prompt and its completion",
    { prompt: "a", completion: "b" },
    "/completions",
    { prompt: "a", max_tokens: 1024 },
  ],
])("%s gives its request", (_, line, path, body) => {
  expect(callIn(line)).toEqual([path, body]);
});

test("long numbers keep their digits, and the assignment key is not sent on", () => {
  expect(
    read('\ufeff {"assignment_key": 12345678901234567890, "input": "a", "user": 12345678901234567891}\t'),
  ).toEqual({
    path: "/responses",
    body: '{"input": "a","user": 12345678901234567891}',
    endUser: "12345678901234567891",
    assignmentKey: "12345678901234567890",
  });
});

test.each([
  ['{"input": "SECRET', "not valid JSON"],
  ['{"input": SECRET}', "not valid JSON"],
  ['{"input": "SECRET"},', "no commas between them"],
  ['["SECRET"]', "not a JSON object"],
  [Buffer.from('{"input": "SECRET é"}', "latin1"), "not UTF-8"],
  [`{"input": ${"[".repeat(300)}${"]".repeat(300)}}`, "nested deeper"],
  [{ SECRET: "SECRET" }, "not a request"],
  [{ messages: "SECRET" }, "messages must be an array"],
  [{ messages: [{ role: "assistant", content: "SECRET" }] }, "nothing to answer"],
  [{ messages: [{ role: "SECRET", content: "a" }] }, "no role that this endpoint knows"],
  [{ messages, system: "SECRET" }, "max_tokens is required"],
  [{ messages, stream: "SECRET" }, "stream must be true or false"],
  [{ input: "SECRET", background: true }, "background is not supported"],
  [{ input: "SECRET", model: "text-embedding-3-small" }, "Embeddings cannot be replayed"],
  [{ url: "/v1/SECRET", body: { input: "a" } }, "url must be one of /v1/chat/completions,"],
  [{ custom_id: "SECRET", body: "SECRET" }, "body must be a JSON object"],
  [{ input: "a", assignment_key: ["SECRET"] }, "assignment_key must be"],
])("a bad line is named with its cause, and never quoted: %#", (line, cause) => {
  expect(() => read(line)).toThrow(new RegExp(`^Line 7: (?!.*SECRET).*${cause}`));
});

test("any JSON in any layout gives a call or a refusal", () => {
  const fields = [
    "messages",
    "input",
    "prompt",
    "body",
    "params",
    "custom_id",
    "url",
    "tools",
    "system",
    "completion",
    "max_tokens",
  ];
  const { line } = fc.letrec((tie) => ({
    line: fc.dictionary(
      fc.constantFrom(...fields),
      fc.oneof({ maxDepth: 2 }, fc.jsonValue({ maxDepth: 2 }), fc.constant(messages), tie("line")),
      { maxKeys: 3 },
    ),
  }));
  for (const value of fc.sample(line, { seed: 1, numRuns: 2000 })) {
    let outcome;
    try {
      outcome = callIn(value)[0];
    } catch (error) {
      outcome = error.message;
    }
    expect(outcome).toMatch(/^\/|^Line 7: /);
  }
});

async function linesOf(chunks) {
  const lines = [];
  for await (const { number, bytes } of splitLines(chunks)) lines.push([number, bytes.toString()]);
  return lines;
}

test("lines and their numbers are the same wherever the chunks end", async () => {
  const texts = fc.array(fc.constantFrom("\n", "\r\n", "\r", "a", "é", "🦊", "\u2028", " "), {
    size: "medium",
  });
  await fc.assert(
    fc.asyncProperty(texts, fc.integer({ min: 1, max: 9 }), async (parts, size) => {
      const bytes = Buffer.from(parts.join(""));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const lines = parts.join("").split(/\r\n|\r|\n/);
      expect(await linesOf(chunks)).toEqual(
        lines.map((text, at) => [at + 1, text]).filter(([, text]) => text),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a line with no end is refused as soon as it passes the limit", async () => {
  const chunk = Buffer.alloc(MAX_REPLAY_LINE_BYTES / 8, "a");
  let given = 0;
  function* endless() {
    yield Buffer.from("\n\n");
    while (++given) yield chunk;
  }
  await expect(linesOf(endless())).rejects.toThrow("Line 3 is larger than 8 MB");
  expect(given).toBe(9);
});

test("blank lines are bounded too", async () => {
  await expect(linesOf([Buffer.alloc(600_000, "\n")])).rejects.toThrow("more than 500,000 lines");
});
