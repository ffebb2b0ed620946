// Simulated calls, in each format that callers speak.
import { draws, prose, records } from "./texts.mjs";

const USERS = 10_000;
/** Each call gets one of this many conversations, and then its own end user and last message. */
const CONVERSATIONS = 32;
const TOOLS = 20;
const STEPS = 20;
const [USER, CALL] = ["@user@", "@call@"];

/** One message. */
const question = (draw, bytes, language) => ({
  steps: [],
  tools: [],
  last: prose(draw, bytes - 150, language),
});

function tool(draw, index, bytes, language) {
  const field = (type) => ({ type, description: prose(draw, bytes / 12, language) });
  const properties = { query: field("string"), limit: field("integer"), archived: field("boolean") };
  return {
    name: `look_up_${index}`,
    description: prose(draw, bytes / 4, language),
    schema: { type: "object", properties, required: ["query"] },
  };
}

/** A system prompt, 20 tools, and 61 turns: 20 times a question, a tool call and its result, and a last question. */
function agent(draw, bytes, language) {
  // A small call has room for fewer.
  const share = Math.min(1, bytes / 50_000);
  const [toolCount, stepCount] = [Math.ceil(share * TOOLS), Math.ceil(share * STEPS)];
  const stepBytes = (bytes - share * 22_000) / stepCount - 550;
  return {
    system: prose(draw, share * 4000, language),
    tools: Array.from({ length: toolCount }, (_, index) => tool(draw, index, 650, language)),
    steps: Array.from({ length: stepCount }, (_, index) => ({
      asked: prose(draw, 0.15 * stepBytes, language),
      id: `call_${draw(1e9)}x${index}`,
      name: `look_up_${draw(toolCount)}`,
      input: { query: prose(draw, 1, language), limit: draw(50) },
      result: (index % 2 ? records : prose)(draw, 0.8 * stepBytes, language),
    })),
    last: prose(draw, 100, language),
  };
}

const orNone = (list) => (list.length > 0 ? list : undefined);

const WRITERS = {
  chat: ({ system, steps, tools, last }) => ({
    user: USER,
    max_tokens: 50,
    messages: [
      ...(system ? [{ role: "system", content: system }] : []),
      ...steps.flatMap(({ asked, id, name, input, result }) => [
        { role: "user", content: asked },
        {
          role: "assistant",
          content: null,
          tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
        },
        { role: "tool", tool_call_id: id, content: result },
      ]),
      { role: "user", content: CALL + last },
    ],
    tools: orNone(
      tools.map(({ schema, ...named }) => ({ type: "function", function: { ...named, parameters: schema } })),
    ),
  }),
  messages: ({ system, steps, tools, last }) => ({
    metadata: { user_id: USER },
    max_tokens: 50,
    system,
    messages: [
      ...steps.flatMap(({ asked, id, name, input, result }) => [
        { role: "user", content: asked },
        { role: "assistant", content: [{ type: "tool_use", id, name, input }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: result }] },
      ]),
      { role: "user", content: CALL + last },
    ],
    tools: orNone(tools.map(({ schema, ...named }) => ({ ...named, input_schema: schema }))),
  }),
  responses: ({ system, steps, tools, last }) => ({
    user: USER,
    max_output_tokens: 50,
    store: false,
    instructions: system,
    input: [
      ...steps.flatMap(({ asked, id, name, input, result }) => [
        { role: "user", content: asked },
        { type: "function_call", call_id: id, name, arguments: JSON.stringify(input) },
        { type: "function_call_output", call_id: id, output: result },
      ]),
      { role: "user", content: CALL + last },
    ],
    tools: orNone(
      tools.map(({ schema, ...named }) => ({
        type: "function",
        ...named,
        parameters: schema,
        strict: false,
      })),
    ),
  }),
  embeddings: ({ last }) => ({
    user: USER,
    input: Array.from({ length: 20 }, (_, index) => (index ? "" : CALL) + last.slice(index, index + 200)),
  }),
};

export const PATHS = {
  chat: "/v1/chat/completions",
  messages: "/v1/messages",
  responses: "/v1/responses",
  embeddings: "/v1/embeddings",
};

/**
 * Makes the body of the nth call, about `bytes` long. `bytes` may be a function of a `draw`.
 * `fields` go into the body as they are.
 */
export function bodies({
  format = "chat",
  isAgent = false,
  bytes = 1024,
  language = "english",
  ...fields
} = {}) {
  const written = [];
  function write(seed) {
    const draw = draws(seed);
    const size = typeof bytes === "function" ? bytes(draw) : bytes;
    const conversation = (isAgent ? agent : question)(draw, size, language);
    return JSON.stringify({ model: "large", ...WRITERS[format](conversation), ...fields })
      .split(new RegExp(`${USER}|${CALL}`))
      .map((piece) => Buffer.from(piece));
  }
  return (index) => {
    const seed = index % CONVERSATIONS;
    const [head, middle, tail] = (written[seed] ??= write(seed));
    return Buffer.concat([
      head,
      Buffer.from(`user-${index % USERS}`),
      middle,
      Buffer.from(`${index}: `),
      tail,
    ]);
  };
}
