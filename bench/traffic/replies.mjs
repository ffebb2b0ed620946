// What the mock provider answers in each format, with the fields that the real services send.
import { randomUUID } from "node:crypto";

const CREATED = 1_700_000_000;

const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type, fields) => `event: ${type}\n${data({ type, ...fields })}`;

/**
 * `delta` is called for each of a stream's chunks, so it only joins text. Its `piece` is JSON already,
 * and `padding` is what OpenAI adds to hide a chunk's length.
 */
const chat = {
  usage: ([input, output]) => ({
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
  }),
  whole: ({ model }, text, usage) => ({
    id: `chatcmpl-${randomUUID()}`,
    object: "chat.completion",
    created: CREATED,
    model,
    choices: [{ index: 0, message: { role: "assistant", content: text }, finish_reason: "stop" }],
    usage: chat.usage(usage),
  }),
  stream({ model, stream_options }, _text, usage) {
    const head = { id: `chatcmpl-${randomUUID()}`, object: "chat.completion.chunk", created: CREATED, model };
    const start = `data: ${JSON.stringify(head).slice(0, -1)},"choices":[{"index":0,"delta":{"content":`;
    const chunk = (delta, finish_reason) => data({ ...head, choices: [{ index: 0, delta, finish_reason }] });
    return {
      opening: [chunk({ role: "assistant", content: "" }, null)],
      delta: (piece, _index, padding) =>
        `${start}${piece}},"finish_reason":null}],"obfuscation":"${padding}"}\n\n`,
      closing: [
        chunk({}, "stop"),
        ...(stream_options?.include_usage ? [data({ ...head, choices: [], usage: chat.usage(usage) })] : []),
        "data: [DONE]\n\n",
      ],
    };
  },
};

const messages = {
  whole: ({ model }, text, [input_tokens, output_tokens]) => ({
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model,
    content: [{ type: "text", text }],
    stop_reason: "end_turn",
    usage: { input_tokens, output_tokens },
  }),
  stream: (body, _text, [input, output_tokens]) => ({
    opening: [
      event("message_start", {
        message: { ...messages.whole(body, "", [input, 1]), content: [], stop_reason: null },
      }),
      event("content_block_start", { index: 0, content_block: { type: "text", text: "" } }),
    ],
    delta: (piece) =>
      `event: content_block_delta\ndata: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":${piece}}}\n\n`,
    closing: [
      event("content_block_stop", { index: 0 }),
      event("message_delta", { delta: { stop_reason: "end_turn" }, usage: { output_tokens } }),
      event("message_stop"),
    ],
  }),
};

const responses = {
  whole: ({ model }, text, [input_tokens, output_tokens]) => ({
    id: `resp_${randomUUID()}`,
    object: "response",
    created_at: CREATED,
    status: "completed",
    model,
    output: [
      {
        id: `msg_${randomUUID()}`,
        type: "message",
        status: "completed",
        role: "assistant",
        content: [{ type: "output_text", text, annotations: [] }],
      },
    ],
    usage: { input_tokens, output_tokens, total_tokens: input_tokens + output_tokens },
  }),
  stream(body, text, usage, chunks) {
    const response = responses.whole(body, text, usage);
    const [item] = response.output;
    const [part] = item.content;
    const place = { item_id: item.id, output_index: 0, content_index: 0 };
    const placeText = JSON.stringify(place).slice(1, -1);
    const numbered = (first, events) =>
      events.map(([type, fields], index) =>
        event(`response.${type}`, { sequence_number: first + index, ...fields }),
      );
    return {
      opening: numbered(0, [
        ["created", { response: { ...response, status: "in_progress", output: [], usage: null } }],
        ["output_item.added", { output_index: 0, item: { ...item, status: "in_progress", content: [] } }],
        ["content_part.added", { ...place, part: { ...part, text: "" } }],
      ]),
      delta: (piece, index, padding) =>
        `event: response.output_text.delta\ndata: {"type":"response.output_text.delta","sequence_number":${3 + index},${placeText},"delta":${piece},"logprobs":[],"obfuscation":"${padding}"}\n\n`,
      closing: numbered(3 + chunks, [
        ["output_text.done", { ...place, text }],
        ["content_part.done", { ...place, part }],
        ["output_item.done", { output_index: 0, item }],
        ["completed", { response }],
      ]),
    };
  },
};

export const REPLIES = {
  "/v1/chat/completions": chat,
  "/v1/messages": messages,
  "/v1/responses": responses,
};
