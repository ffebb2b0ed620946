import { expect, test } from "vitest";
import { Untranslatable } from "../../translation";
import { messagesToChat } from "..";

const from = (role, ...content) => ({ role, content });
const words = (text) => ({ type: "text", text });
const png = { type: "image", source: { type: "base64", media_type: "image/png", data: "AAAA" } };
const sentPng = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
const use = (id) => ({ type: "tool_use", id, name: "f", input: {}, caller: { type: "direct" } });
const sentCall = (id) => ({ id, type: "function", function: { name: "f", arguments: "{}" } });
const tools = [{ name: "f", input_schema: { type: "object" }, eager_input_streaming: true }];
const sentTools = [
  { type: "function", function: { name: "f", parameters: { type: "object", properties: {} } } },
];
const schema = {
  type: "object",
  properties: { a: { type: "string" } },
  required: ["a"],
  additionalProperties: false,
};
const hi = { role: "user", content: "hi" };
const base = { model: "m", max_tokens: 9, messages: [hi] };
const translate = (fields) => JSON.parse(messagesToChat.request(JSON.stringify({ ...base, ...fields })));

test.each([
  [
    { stream: true, temperature: 0, top_p: 0.5 },
    { stream: true, temperature: 0, top_p: 0.5 },
  ],
  [{ top_k: null, service_tier: "auto", thinking: { type: "disabled" }, tools: [], stop_sequences: [] }, {}],
  [
    { stop_sequences: ["END"], metadata: { user_id: "u" } },
    { stop: ["END"], user: "u" },
  ],
  [{ metadata: { user_id: "u".repeat(65) } }, { user: expect.stringMatching(/^[0-9a-f]{64}$/) }],
  [{ thinking: { type: "adaptive" } }, { reasoning_effort: "medium" }],
  [{ thinking: { type: "adaptive" }, output_config: { effort: "max" } }, { reasoning_effort: "max" }],
  [
    { output_config: { format: { type: "json_schema", schema } } },
    { response_format: { type: "json_schema", json_schema: { name: "output", strict: true, schema } } },
  ],
  [
    { system: [{ ...words("a"), cache_control: { type: "ephemeral" } }, words("b")] },
    { messages: [{ role: "system", content: "a\n\nb" }, hi] },
  ],
  [
    { tools, tool_choice: { type: "any", disable_parallel_tool_use: true } },
    { tools: sentTools, tool_choice: "required", parallel_tool_calls: false },
  ],
  [
    { tools, tool_choice: { type: "tool", name: "f" } },
    { tools: sentTools, tool_choice: { type: "function", function: { name: "f" } } },
  ],
])("%j becomes %j", (fields, expected) => {
  expect(translate(fields)).toEqual({ ...base, ...expected });
});

test.each([
  ["top_k", { top_k: 5 }],
  ["mcp_servers", { mcp_servers: [{}] }],
  ["inference_geo", { inference_geo: "us" }],
  ["stop_sequences", { stop_sequences: [..."abcde"] }],
  ["thinking.type", { thinking: { type: "enabled", budget_tokens: 2000 } }],
  ["tools[0].type", { tools: [{ type: "web_search_20250305", name: "web_search" }] }],
  ["tools[0].name", { tools: [{ ...tools[0], name: "f".repeat(65) }] }],
  [
    "tools[0].input_schema.properties.a",
    { tools: [{ name: "f", strict: true, input_schema: { ...schema, required: [] } }] },
  ],
  ["messages", { messages: [hi, from("assistant", words("{"))] }],
  ["messages", { messages: "hi" }],
  ["messages[0].content[0].type", { messages: [from("user", { type: "search_result" })] }],
  [
    "messages[0].content[0].source.type",
    { messages: [from("user", { type: "document", source: { type: "url" } })] },
  ],
  [
    "messages[0].content[0].citations",
    { messages: [from("user", { type: "document", citations: { enabled: true } })] },
  ],
])("refuses by the name %s", (path, fields) => {
  expect(() => translate(fields)).toThrow(Untranslatable);
  expect(() => translate(fields)).toThrow(`\`${path}\``);
});

test("documents become files or text", () => {
  const pdf = { type: "document", source: { type: "base64", media_type: "application/pdf", data: "JVBE" } };
  const note = {
    type: "document",
    title: "Note",
    source: { type: "text", media_type: "text/plain", data: "a" },
  };
  expect(translate({ messages: [from("user", pdf, note)] }).messages[0].content).toEqual([
    { type: "file", file: { filename: "document.pdf", file_data: "data:application/pdf;base64,JVBE" } },
    words("Note"),
    words("a"),
  ]);
});

test("tool results come first, with errors marked and images after them", () => {
  const messages = [
    from("assistant", { type: "thinking", thinking: "hm", signature: "s" }, use("a"), use("b")),
    from(
      "user",
      { type: "tool_result", tool_use_id: "a", content: [png] },
      { type: "tool_result", tool_use_id: "b", content: "no", is_error: true },
      words("go"),
    ),
  ];
  expect(translate({ messages }).messages).toEqual([
    { role: "assistant", content: null, tool_calls: [sentCall("a"), sentCall("b")] },
    { role: "tool", tool_call_id: "a", content: "[Attachments follow in the next user message.]" },
    { role: "tool", tool_call_id: "b", content: "Error: no" },
    from("user", words("[Attachments from tool call a:]"), sentPng, words("go")),
  ]);
});

test("a long tool id is shortened alike in the call and its result", () => {
  const id = "t".repeat(41);
  const messages = [from("assistant", use(id)), from("user", { type: "tool_result", tool_use_id: id })];
  const [call, result] = translate({ messages }).messages;
  expect(result.tool_call_id.length).toBeLessThanOrEqual(40);
  expect(call.tool_calls[0].id).toBe(result.tool_call_id);
});

test("unsigned thinking goes back as reasoning_content", () => {
  const said = from(
    "assistant",
    { type: "thinking", thinking: "hm", signature: "" },
    { ...words("a"), citations: null },
  );
  expect(translate({ messages: [said, hi] }).messages[0]).toEqual({
    role: "assistant",
    content: "a",
    reasoning_content: "hm",
  });
});
