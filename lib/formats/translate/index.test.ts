import fc from "fast-check";
import { expect, test } from "vitest";
import { Untranslatable } from "../translation";
import { chatToMessages, messagesToChat } from ".";

const NOW = new Date(0);
const words = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => /\S/.test(text));
const name = fc.stringMatching(/^[a-z]{1,8}$/);
const argumentsText = fc
  .dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }))
  .map((value) => JSON.stringify(value));
const picture = fc.constantFrom("https://a.test/a.png", "data:image/png;base64,AAAA");
const pdf = { type: "file", file: { filename: "a.pdf", file_data: "data:application/pdf;base64,JVBE" } };
const userContent = fc.oneof(
  words,
  fc
    .tuple(words, picture)
    .map(([text, url]) => [{ type: "text", text }, { type: "image_url", image_url: { url } }, pdf]),
);
const schema = {
  type: "object",
  properties: { a: { type: "array", items: { anyOf: [{ type: "string" }, { $ref: "#/$defs/b" }] } } },
  required: ["a"],
  additionalProperties: false,
  $defs: { b: { type: "null" } },
};

function exchange({ said, calls, next }, turn) {
  const tool_calls = calls.map((call, index) => ({
    id: `c${turn}_${index}`,
    type: "function",
    function: { name: call.name, arguments: call.argumentsText },
  }));
  return [
    { role: "assistant", content: said, tool_calls: calls.length > 0 ? tool_calls : undefined },
    ...tool_calls.map(({ id }, index) => ({ role: "tool", tool_call_id: id, content: calls[index].result })),
    { role: "user", content: next },
  ];
}
const calls = fc.array(fc.record({ name, argumentsText, result: words }), { maxLength: 3 });
const turns = fc.array(fc.record({ said: words, calls, next: userContent }), { maxLength: 3 });
const chatBody = fc.record(
  {
    model: name,
    max_tokens: fc.integer({ min: 1 }),
    messages: fc
      .tuple(words, userContent, turns)
      .map(([system, first, rest]) => [
        { role: "system", content: system },
        { role: "user", content: first },
        ...rest.flatMap(exchange),
      ]),
    tools: fc.constant([
      { type: "function", function: { name: "f", description: "d", parameters: schema, strict: true } },
    ]),
    tool_choice: fc.constantFrom("auto", "required", { type: "function", function: { name: "f" } }),
    parallel_tool_calls: fc.constant(false),
    stream: fc.boolean(),
    temperature: fc.constantFrom(0, 0.7, 1),
    stop: fc.array(words, { minLength: 1, maxLength: 4 }),
    reasoning_effort: fc.constantFrom("low", "high"),
    response_format: fc.constant({
      type: "json_schema",
      json_schema: { name: "output", strict: true, schema },
    }),
  },
  { requiredKeys: ["model", "max_tokens", "messages", "tools", "tool_choice"] },
);
const chatText = chatBody.map((body) => JSON.stringify(body));

test("a call that goes to the other format and back is unchanged", () => {
  const property = fc.property(chatText, (text) => {
    expect(JSON.parse(messagesToChat.request(chatToMessages.request(text)))).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

/** The body with one of its values, at any depth, replaced. */
function damaged(text, position, replacement) {
  const body = JSON.parse(text);
  const slotsOf = (value) =>
    typeof value === "object" && value !== null
      ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])])
      : [];
  const slots = slotsOf(body);
  const [holder, key] = slots[position % slots.length];
  holder[key] = replacement;
  return JSON.stringify(body);
}
const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, [null], { toString: 1 }, "__proto__", 1e19),
);

test.each([
  ["Chat", chatToMessages, chatText],
  ["Messages", messagesToChat, chatText.map(chatToMessages.request)],
])("a damaged %s body is translated or refused, and never crashes", (_, translation, texts) => {
  const bodies = fc.tuple(texts, fc.nat(), junk).map((parts) => damaged(...parts));
  let refusals = 0;
  const property = fc.property(bodies, (text) => {
    try {
      return Array.isArray(JSON.parse(translation.request(text)).messages);
    } catch (error) {
      refusals += 1;
      return error instanceof Untranslatable;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(refusals).toBeGreaterThan(500);
});

test.each(["", "null", "[]", "{", "{}", '{"a":12345678901234567890'])("the body %j is refused", (text) => {
  for (const translation of [chatToMessages, messagesToChat]) {
    expect(() => translation.request(text)).toThrow(Untranslatable);
    expect(() => translation.reply(text, {}, NOW)).toThrow(Untranslatable);
  }
});

test("large integers keep their digits in arguments, inputs and schemas", () => {
  const input = '{"id":-1234567890123456789}';
  const toolUse = `{"type":"tool_use","id":"a","name":"f","input":${input}}`;
  const parameters = '{"type":"object","properties":{"id":{"const":9007199254740993}}}';
  const request = messagesToChat.request(`{
    "tools": [{"name":"f","input_schema":${parameters}}],
    "messages": [{"role":"assistant","content":[${toolUse}]}, {"role":"user","content":"hi"}]
  }`);
  expect(request).toContain(JSON.stringify(input));
  expect(chatToMessages.request(request)).toContain(toolUse);
  expect(chatToMessages.request(request)).toContain(parameters);

  const reply = chatToMessages.reply(`{"content":[${toolUse}]}`, {}, NOW);
  expect(reply).toContain(JSON.stringify(input));
  expect(messagesToChat.reply(reply, {}, NOW)).toContain(input);
});
