// What Chat Completions and Completions share: an answer is a list of choices.
import { type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { completionUsage } from "./usage";
import { addOutput, emptyReading, type Reading, type StreamFormat } from "./wire-format";

const CUT_SHORT = ["length", "content_filter"];

function readMessage(reading: Reading, message: JsonObject): void {
  addOutput(reading, message.content, true);
  for (const part of objectsOf(message.content)) addOutput(reading, part.text, true);
  addOutput(reading, message.reasoning_content ?? message.reasoning, false);
  addOutput(reading, message.refusal, false);
  if (message.refusal) reading.cutShort = true;
  for (const call of objectsOf(message.tool_calls)) {
    const { name, arguments: input } = objectOf(call.function ?? call.custom);
    addOutput(reading, name, true);
    addOutput(reading, input, true);
  }
  if (message.audio || message.function_call) reading.answered = true;
}

/** Reads a whole reply or one chunk: they differ only in `message` against `delta`. */
function readChoices(reading: Reading, data: JsonObject): void {
  reading.id ||= stringOf(data.id);
  reading.serviceTier = stringOf(data.service_tier) ?? reading.serviceTier;
  reading.usage = completionUsage(data.usage) ?? reading.usage;
  for (const choice of objectsOf(data.choices)) {
    addOutput(reading, choice.text, true);
    readMessage(reading, objectOf(choice.message ?? choice.delta));
    const reason = stringOf(choice.finish_reason);
    if (!reason) continue;
    reading.finishReason ??= reason;
    if (CUT_SHORT.includes(reason)) reading.cutShort = true;
  }
}

export function readChoicesReply(reply: JsonObject): Reading | null {
  if (!Array.isArray(reply.choices)) return null;
  const reading = emptyReading();
  readChoices(reading, reply);
  return reading.finishReason === "error" ? null : reading;
}

export const choicesStream: StreamFormat = {
  completionStyle: true,
  reader: (reading) => (data) => {
    if (data.error) return "error";
    readChoices(reading, data);
    if (reading.finishReason === "error") return "error";
    return data.usage && objectsOf(data.choices).length === 0 ? "usage" : "ordinary";
  },
};

export const countOf = (value: unknown): number =>
  typeof value === "number" && value > 1 ? Math.min(Math.ceil(value), 1000) : 1;
