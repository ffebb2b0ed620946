import { type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { readResponsesBilling } from "./billing";
import { joinPrompts, outsideSystemPrompt } from "./prompt-text";
import { skimResponsesEvent } from "./skim";
import { addOutput, emptySummary, type EventKind, type ReplySummary, type WireFormat } from "./wire-format";

function readResponse(summary: ReplySummary, response: JsonObject): void {
  summary.id = stringOf(response.id) ?? summary.id;
  readResponsesBilling(summary, response);
  summary.finishReason = stringOf(objectOf(response.incomplete_details).reason) ?? stringOf(response.status);
  if (response.status === "incomplete") summary.cutShort = true;
  for (const item of objectsOf(response.output)) {
    if (item.type !== "message" && item.type !== "reasoning") summary.answered = true;
    addOutput(summary, item.arguments, true);
    for (const part of objectsOf(item.content)) {
      addOutput(summary, part.text, item.type === "message");
      if (part.type === "refusal") summary.cutShort = true;
    }
  }
}

function readEvent(summary: ReplySummary, data: JsonObject): EventKind {
  const type = stringOf(data.type) ?? "";
  if (type === "response.failed") readResponsesBilling(summary, objectOf(data.response));
  if (type === "error" || type === "response.failed" || data.error) return "error";
  if (type === "response.completed" || type === "response.incomplete") {
    // The closing event repeats the whole output, which the deltas have counted already.
    const streamed = summary.outputLength;
    readResponse(summary, objectOf(data.response));
    summary.outputLength = streamed || summary.outputLength;
    return "closing";
  }
  summary.id ??= stringOf(objectOf(data.response).id);
  addOutput(summary, data.delta, !type.includes("reasoning"));
  return "ordinary";
}

export const responses: WireFormat = {
  path: "/responses",
  dialect: "openai",
  entersTests: true,
  required: [],
  inputFields: ["instructions", "input", "prompt"],
  endUserFields: [["user"], ["safety_identifier"]],
  tokenLimitFields: ["max_output_tokens"],
  hasSeed: false,
  injectPrompt(text, { instructions, input }, prompt, mode) {
    text.set("instructions", mode === "replace" ? prompt : joinPrompts(prompt, instructions));
    if (mode === "replace" && Array.isArray(input)) text.editItems("input", [], outsideSystemPrompt(input));
  },
  readReply(reply) {
    if (!Array.isArray(reply.output) || reply.status === "failed") return null;
    const summary = emptySummary();
    readResponse(summary, reply);
    return summary;
  },
  readBilling: readResponsesBilling,
  stream: {
    completionStyle: false,
    skim: skimResponsesEvent,
    reader: (summary) => (data) => readEvent(summary, data),
  },
};

/** Shortens a history into an item that only its provider can read. */
export const compactResponses: WireFormat = {
  ...responses,
  path: "/responses/compact",
  entersTests: false,
  stream: null,
};
