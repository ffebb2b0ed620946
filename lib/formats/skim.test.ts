import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  ANY_CHAT,
  ANY_CLAUDE,
  attemptFor,
  CHAT,
  MESSAGES,
  modelOn,
  RESPONSES,
  streamOf,
} from "@/test/support/planning";
import { FORMATS } from ".";
import { emptySummary } from "./wire-format";

const ASKED = { stream: true, max_tokens: 9, messages: [{ role: "user", content: "Hi" }] };
const HEADING = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 1, model: "m" };
const chunk = (delta, choice, more) => ({
  ...HEADING,
  choices: [{ index: 0, delta, finish_reason: null, ...choice }],
  ...more,
});
const block = (index, delta) => ({ type: "content_block_delta", index, delta });
const piece = (kind, output_index, delta) => ({
  type: `response.${kind}.delta`,
  sequence_number: 4,
  item_id: "item",
  output_index,
  delta,
});

/** For each format: a translated call, the events that open its stream, plain events, and ones that say more. */
const STREAMS = {
  [CHAT]: {
    attempt: attemptFor(MESSAGES, ASKED, ANY_CHAT, { home: ANY_CLAUDE }),
    opening: [chunk({ role: "assistant", content: "A" })],
    plain: (content) => [
      chunk({ content }),
      chunk({ role: "assistant", content }, { logprobs: null }, { usage: null }),
    ],
    others: (content) => [
      chunk({ content }, { finish_reason: "length" }),
      chunk({ content }, { index: 1 }),
      chunk({ content }, {}, { usage: { prompt_tokens: 1, completion_tokens: 2 } }),
      chunk({ content }, {}, { error: { message: "Overloaded" } }),
      chunk({ content, reasoning_content: "Hm" }),
      chunk({ content, tool_calls: [{ index: 0, id: "a", function: { name: "f" } }] }),
    ],
  },
  [MESSAGES]: {
    attempt: attemptFor(CHAT, ASKED, ANY_CLAUDE, { home: ANY_CHAT }),
    opening: [
      { type: "message_start", message: { id: "msg_1", model: "m" } },
      { type: "content_block_start", index: 1, content_block: { type: "tool_use", id: "a", name: "f" } },
    ],
    plain: (text) => [
      block(0, { type: "text_delta", text }),
      block(0, { type: "thinking_delta", thinking: text }),
      block(1, { type: "input_json_delta", partial_json: text }),
    ],
    others: (text) => [
      block(0, { type: "signature_delta", signature: text }),
      { type: "error", error: { message: text } },
    ],
  },
  [RESPONSES]: {
    attempt: attemptFor(
      CHAT,
      { ...ASKED, tools: [{ type: "function", function: { name: "f" } }] },
      modelOn("openai", "gpt-5-codex"),
      { home: ANY_CHAT },
    ),
    opening: [
      { type: "response.created", response: { id: "resp_1", model: "m" } },
      {
        type: "response.output_item.added",
        output_index: 1,
        item: { type: "function_call", call_id: "a", name: "f" },
      },
    ],
    plain: (text) => [
      piece("output_text", 0, text),
      piece("refusal", 0, text),
      piece("reasoning_summary_text", 0, text),
      piece("function_call_arguments", 1, text),
      { type: "response.output_text.delta", delta: text, item_id: "item", output_index: 0, logprobs: [] },
    ],
    others: (text) => [{ ...piece("output_text", 0, text), error: { message: "Overloaded" } }],
  },
};

const texts = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('"', "\\", "\n", '"},"usage":{"a":"'));

function heapInUse() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed;
}

describe.each(Object.entries(STREAMS))("%s", (path, { attempt, opening, plain, others }) => {
  const format = FORMATS.get(path).stream;

  /** What is measured, and what a caller in another format gets. */
  function effectOf(data) {
    const summary = emptySummary();
    const [read, stream] = [format.reader(summary), streamOf(attempt)];
    const steps = [...opening, data].map((event) => [read(event), stream.push(event)]);
    return { summary, steps, end: stream.end() };
  }

  test("a plain event is skimmed to the same effect as parsing it, and no other is skimmed", () => {
    expect(attempt.format.path).toBe(path);
    fc.assert(
      fc.property(texts, (text) => {
        for (const event of plain(text))
          expect(effectOf(format.skim(JSON.stringify(event)))).toEqual(effectOf(event));
        for (const event of others(text)) expect(format.skim(JSON.stringify(event))).toBeNull();
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test("a skimmed piece of the answer does not keep the rest of the provider's text in memory", () => {
    const json = JSON.stringify(plain("several words in one event")[0]);
    const before = heapInUse();
    const kept = Array.from({ length: 200 }, () => {
      const received = Buffer.from(json + " ".repeat(100_000)).toString();
      const { delta, choices } = format.skim(received.slice(0, json.length));
      return delta ?? choices;
    });
    expect(heapInUse() - before).toBeLessThan(5e6);
    expect(kept).toHaveLength(200);
  });

  test("a damaged event is skimmed only if it is still JSON", () => {
    for (const json of plain('a\n"é').map((event) => JSON.stringify(event)))
      for (let at = 0; at <= json.length; at++)
        for (const stray of ["", '"', "\\", ",", "}", "]", "0", "\n", " "]) {
          const damaged = json.slice(0, at) + stray + json.slice(at + 1);
          if (format.skim(damaged)) expect(() => JSON.parse(damaged)).not.toThrow();
        }
  });
});
