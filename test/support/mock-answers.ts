// What a well-behaved provider answers on each endpoint, whole or as events.
import { randomUUID } from "node:crypto";

export const MOCK_TEXT = "Hello from the mock.";
const MOCK_USAGE = { input: 12, output: 5 };

const piecesOf = (text) => text.match(/\S*\s*/gu).filter(Boolean);

function choices(kind, body, { text, input, output }) {
  const head = { id: `${kind}cmpl-${randomUUID()}`, created: 1_700_000_000, model: body.model };
  const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
  const isChat = kind === "chat";
  if (!body.stream) {
    const content = isChat ? { message: { role: "assistant", content: text, refusal: null } } : { text };
    const object = isChat ? "chat.completion" : "text_completion";
    return {
      ...head,
      object,
      choices: [{ index: 0, ...content, finish_reason: "stop", logprobs: null }],
      usage,
    };
  }
  const object = isChat ? "chat.completion.chunk" : "text_completion";
  const chunk = (delta, finish_reason = null) => ({
    ...head,
    object,
    choices: [{ index: 0, ...(isChat ? { delta } : { text: delta.content ?? "" }), finish_reason }],
  });
  return [
    chunk({ role: "assistant", content: "" }),
    ...piecesOf(text).map((content) => chunk({ content })),
    chunk({}, "stop"),
    ...(body.stream_options?.include_usage ? [{ ...head, object, choices: [], usage }] : []),
    "[DONE]",
  ];
}

function responses(body, { text, input, output }) {
  const part = { type: "output_text", text, annotations: [] };
  const item = { type: "message", id: "msg_1", role: "assistant", status: "completed", content: [part] };
  const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
  const response = {
    id: `resp_${randomUUID()}`,
    object: "response",
    created_at: 1_700_000_000,
    model: body.model,
    status: "completed",
    output: [item],
    usage,
  };
  if (!body.stream) return response;
  const at = { item_id: item.id, output_index: 0, content_index: 0 };
  return [
    { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
    {
      type: "response.output_item.added",
      output_index: 0,
      item: { ...item, status: "in_progress", content: [] },
    },
    { type: "response.content_part.added", ...at, part: { ...part, text: "" } },
    ...piecesOf(text).map((delta) => ({ type: "response.output_text.delta", ...at, delta })),
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}

function messages(body, { text, input, output }) {
  const head = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: body.model,
    stop_sequence: null,
  };
  if (!body.stream) {
    return {
      ...head,
      content: [{ type: "text", text }],
      stop_reason: "end_turn",
      usage: { input_tokens: input, output_tokens: output },
    };
  }
  return [
    {
      type: "message_start",
      message: { ...head, content: [], stop_reason: null, usage: { input_tokens: input, output_tokens: 1 } },
    },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...piecesOf(text).map((piece) => ({
      type: "content_block_delta",
      index: 0,
      delta: { type: "text_delta", text: piece },
    })),
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: "end_turn", stop_sequence: null },
      usage: { output_tokens: output },
    },
    { type: "message_stop" },
  ];
}

const ANSWERS = {
  "/v1/chat/completions": (body, said) => choices("chat", body, said),
  "/v1/completions": (body, said) => choices("text", body, said),
  "/v1/responses": responses,
  "/v1/messages": messages,
  "/v1/messages/count_tokens": (_body, { input }) => ({ input_tokens: input }),
  "/v1/embeddings": (body, { input }) => ({
    object: "list",
    model: body.model,
    data: [{ object: "embedding", index: 0, embedding: [0.25, -0.5] }],
    usage: { prompt_tokens: input, total_tokens: input },
  }),
  "/v1/models": () => ({
    object: "list",
    data: ["gpt-4o", "gpt-4o-mini", "local-model"].map((id) => ({ id, object: "model" })),
  }),
};

/** An object, or for a stream an array of events. `said` may set `text`, `input` and `output`. */
export const answerFor = ({ path, body }, said = {}) =>
  ANSWERS[path]?.(body, { text: MOCK_TEXT, ...MOCK_USAGE, ...said }) ?? null;

/** One event as a server sends it. A string is sent as the data. */
export function sse(event, newline = "\n") {
  const name = event.type ? `event: ${event.type}${newline}` : "";
  return `${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}${newline}${newline}`;
}
