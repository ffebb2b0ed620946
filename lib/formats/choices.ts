// What Chat Completions and Completions share: an answer is a list of choices.
import { type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { readChoicesBilling } from "./billing";
import { skimChatChunk } from "./skim";
import { isCutShort } from "./stop-reasons";
import { addOutput, emptySummary, type ReplySummary, type StreamFormat } from "./wire-format";

function readMessage(summary: ReplySummary, message: JsonObject): void {
  addOutput(summary, message.content, true);
  for (const part of objectsOf(message.content)) addOutput(summary, part.text, true);
  addOutput(summary, message.reasoning_content ?? message.reasoning, false);
  addOutput(summary, message.refusal, false);
  if (message.refusal) summary.cutShort = true;
  for (const call of objectsOf(message.tool_calls)) {
    const { name, arguments: input } = objectOf(call.function ?? call.custom);
    addOutput(summary, name, true);
    addOutput(summary, input, true);
  }
  if (message.audio || message.function_call) summary.answered = true;
}

/** Reads a whole reply or one chunk: they differ only in `message` against `delta`. */
function readChoices(summary: ReplySummary, data: JsonObject): void {
  summary.id ||= stringOf(data.id);
  readChoicesBilling(summary, data);
  for (const choice of objectsOf(data.choices)) {
    addOutput(summary, choice.text, true);
    readMessage(summary, objectOf(choice.message ?? choice.delta));
    const reason = stringOf(choice.finish_reason);
    if (!reason) continue;
    summary.finishReason ??= reason;
    if (isCutShort(reason)) summary.cutShort = true;
  }
}

export function readChoicesReply(reply: JsonObject): ReplySummary | null {
  if (!Array.isArray(reply.choices)) return null;
  const summary = emptySummary();
  readChoices(summary, reply);
  return summary.finishReason === "error" ? null : summary;
}

export const choicesStream: StreamFormat = {
  completionStyle: true,
  skim: skimChatChunk,
  reader: (summary) => (data) => {
    readChoices(summary, data);
    if (data.error || summary.finishReason === "error") return "error";
    return data.usage && objectsOf(data.choices).length === 0 ? "usage" : "ordinary";
  },
};

export const countOf = (value: unknown): number =>
  typeof value === "number" && value > 1 ? Math.min(Math.ceil(value), 1000) : 1;
