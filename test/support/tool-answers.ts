// A provider that says a word, calls `lookup({"id":7})` and `now()`, and answers once it has the results.
import { answerFor } from "./mock-answers";
import { respond } from "./mock-provider";

const SAID = "Let me look.";
const CALLS = [
  { id: "call_a", name: "lookup", pieces: ['{"id"', ":7}"] },
  { id: "call_b", name: "now", pieces: [] },
];
const inputOf = ({ pieces }) => pieces.join("") || "{}";

function chatAnswer(call) {
  const plain = answerFor(call, { text: SAID });
  if (!call.body.stream) {
    const tool_calls = CALLS.map((each) => ({
      id: each.id,
      type: "function",
      function: { name: each.name, arguments: inputOf(each) },
    }));
    return {
      ...plain,
      choices: [
        { index: 0, message: { role: "assistant", content: SAID, tool_calls }, finish_reason: "tool_calls" },
      ],
    };
  }
  const chunk = (delta, finish_reason = null) => ({
    ...plain[0],
    choices: [{ index: 0, delta, finish_reason }],
  });
  const calls = CALLS.flatMap(({ id, name, pieces }, index) => [
    chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
    ...(pieces.length > 0 ? pieces : ["{}"]).map((piece) =>
      chunk({ tool_calls: [{ index, function: { arguments: piece } }] }),
    ),
  ]);
  return plain.toSpliced(-3, 1, ...calls, chunk({}, "tool_calls"));
}

function messagesAnswer(call) {
  const plain = answerFor(call, { text: SAID });
  const block = ({ id, name }, input) => ({ type: "tool_use", id, name, input });
  if (!call.body.stream)
    return {
      ...plain,
      content: [...plain.content, ...CALLS.map((each) => block(each, JSON.parse(inputOf(each))))],
      stop_reason: "tool_use",
    };
  const calls = CALLS.flatMap((each, position) => {
    const index = position + 1;
    return [
      { type: "content_block_start", index, content_block: block(each, {}) },
      ...["", ...each.pieces].map((partial_json) => ({
        type: "content_block_delta",
        index,
        delta: { type: "input_json_delta", partial_json },
      })),
      { type: "content_block_stop", index },
    ];
  });
  return plain.toSpliced(-2, 1, ...calls, {
    ...plain.at(-2),
    delta: { stop_reason: "tool_use", stop_sequence: null },
  });
}

export function useTools(call, response) {
  const hasResults = call.body.messages.length > 1;
  respond(
    response,
    hasResults ? answerFor(call) : call.path === "/v1/messages" ? messagesAnswer(call) : chatAnswer(call),
  );
}
