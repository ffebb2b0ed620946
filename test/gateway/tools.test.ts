import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { beforeEach, describe, expect, test } from "vitest";
import { z } from "zod";
import { MOCK_TEXT } from "../support/mock-answers";
import { HELLO } from "../support/organization";
import { useProduct } from "../support/product";
import { collect } from "../support/streams";
import { useTools } from "../support/tool-answers";

const product = useProduct();
let app;

beforeEach(async () => {
  const { org, provider } = product;
  await org.addModels(provider.url, "openai", { gpt: {} });
  await org.addModels(provider.url, "anthropic", { claude: {} });
  for (const model of ["gpt", "claude"]) provider.on(model, useTools);
  app = await org.addKey();
});

const SCHEMAS = {
  lookup: { type: "object", properties: { id: { type: "integer" } } },
  now: { type: "object", properties: {} },
};
const RESULTS = { lookup: "seven", now: "noon" };
const ASKED = [
  ["lookup", { id: 7 }],
  ["now", {}],
];

async function withOpenAi(model, streamed) {
  const tools = Object.entries(SCHEMAS).map(([name, parameters]) => ({
    type: "function",
    function: { name, parameters },
  }));
  const ask = async (messages) => {
    const { completions } = app.openai.chat;
    const body = { model, messages, tools };
    return (await (streamed ? completions.stream(body).finalChatCompletion() : completions.create(body)))
      .choices[0];
  };
  const { message, finish_reason } = await ask(HELLO);
  expect([message.content, finish_reason]).toEqual(["Let me look.", "tool_calls"]);
  const results = message.tool_calls.map((call) => ({
    role: "tool",
    tool_call_id: call.id,
    content: RESULTS[call.function.name],
  }));
  return {
    asked: message.tool_calls.map((call) => [call.function.name, JSON.parse(call.function.arguments)]),
    text: (await ask([...HELLO, message, ...results])).message.content,
  };
}

async function withAnthropic(model, streamed) {
  const tools = Object.entries(SCHEMAS).map(([name, input_schema]) => ({ name, input_schema }));
  const ask = (messages) => {
    const body = { model, messages, tools, max_tokens: 100 };
    return streamed
      ? app.anthropic.messages.stream(body).finalMessage()
      : app.anthropic.messages.create(body);
  };
  const { content, stop_reason } = await ask(HELLO);
  const [said, ...calls] = content;
  expect([said.text, stop_reason]).toEqual(["Let me look.", "tool_use"]);
  const results = calls.map(({ id, name }) => ({
    type: "tool_result",
    tool_use_id: id,
    content: RESULTS[name],
  }));
  return {
    asked: calls.map(({ name, input }) => [name, input]),
    text: (await ask([...HELLO, { role: "assistant", content }, { role: "user", content: results }]))
      .content[0].text,
  };
}

const withAiSdk = (connect) => async (model) => {
  const asked = [];
  const toolNamed = (name, inputSchema) =>
    tool({ inputSchema, execute: (input) => asked.push([name, input]) && RESULTS[name] });
  const result = streamText({
    model: connect({ baseURL: `${app.url}/v1`, apiKey: app.key }).chat(model),
    prompt: "Hello",
    maxOutputTokens: 100,
    tools: { lookup: toolNamed("lookup", z.object({ id: z.number() })), now: toolNamed("now", z.object({})) },
    stopWhen: stepCountIs(2),
  });
  return { text: await result.text, asked };
};

const CALLERS = [
  ["openai, buffered", (model) => withOpenAi(model, false)],
  ["openai, streamed", (model) => withOpenAi(model, true)],
  ["@anthropic-ai/sdk, buffered", (model) => withAnthropic(model, false)],
  ["@anthropic-ai/sdk, streamed", (model) => withAnthropic(model, true)],
  ["streamText in OpenAI's format", withAiSdk(createOpenAI)],
  ["streamText in Anthropic's format", withAiSdk(createAnthropic)],
];

const SECOND_TURNS = {
  gpt: [
    { role: "user" },
    {
      role: "assistant",
      tool_calls: [
        { id: "call_a", function: { arguments: '{"id":7}' } },
        { id: "call_b", function: { arguments: "{}" } },
      ],
    },
    { role: "tool", tool_call_id: "call_a" },
    { role: "tool", tool_call_id: "call_b" },
  ],
  claude: [
    { role: "user" },
    {
      role: "assistant",
      content: [{ type: "text" }, { id: "call_a", input: { id: 7 } }, { id: "call_b", input: {} }],
    },
    {
      role: "user",
      content: [
        { type: "tool_result", tool_use_id: "call_a" },
        { type: "tool_result", tool_use_id: "call_b" },
      ],
    },
  ],
};

describe.each(["gpt", "claude"])("a two-turn conversation with tools on %s", (model) => {
  test.each(CALLERS)("works through %s", async (_name, converse) => {
    expect(await converse(model)).toEqual({ asked: ASKED, text: MOCK_TEXT });
    expect(product.provider.calls[1].body.messages).toMatchObject(SECOND_TURNS[model]);
    expect(product.provider.calls[1].text).toMatch(/seven.*noon/);
    expect(await product.org.rows()).toMatchObject(
      Array(2).fill({ success: true, total_tokens: 17, incomplete: false }),
    );
  });
});

test("streamed tool calls from Anthropic are numbered from 0, whatever text came first", async () => {
  const chunks = await collect(
    app.openai.chat.completions.create({ model: "claude", messages: HELLO, stream: true }),
  );
  const opened = chunks.flatMap(({ choices }) => choices[0].delta.tool_calls ?? []).filter(({ id }) => id);
  expect(opened.map(({ index, id }) => [index, id])).toEqual([
    [0, "call_a"],
    [1, "call_b"],
  ]);
});
