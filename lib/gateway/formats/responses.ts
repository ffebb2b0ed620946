import { isObject, type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { joinPrompts, withoutSystemItems } from "./prompt-text";
import { responsesUsage } from "./usage";
import { addOutput, emptyReading, type EventKind, type Reading, type WireFormat } from "./wire-format";

const STORED_THINGS = ["file_id", "file_ids", "vector_store_ids", "encrypted_content", "container_id"];

function namesStoredThing(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(namesStoredThing);
  if (!isObject(value)) return false;
  if (STORED_THINGS.some((field) => value[field]) || typeof value.container === "string") return true;
  return [value.content, value.output, value.container].some(namesStoredThing);
}

/** An item that is only an id is a reference too, and so is reasoning, which its provider keeps or seals. */
const isReference = (item: JsonObject) =>
  item.type === "item_reference" ||
  item.type === "reasoning" ||
  (item.id != null && item.type == null && item.role == null);

function readResponse(reading: Reading, response: JsonObject): void {
  reading.id = stringOf(response.id) ?? reading.id;
  reading.usage = responsesUsage(response.usage);
  reading.serviceTier = stringOf(response.service_tier);
  reading.finishReason = stringOf(objectOf(response.incomplete_details).reason) ?? stringOf(response.status);
  if (response.status === "incomplete") reading.cutShort = true;
  for (const item of objectsOf(response.output)) {
    if (item.type !== "message" && item.type !== "reasoning") reading.answered = true;
    addOutput(reading, item.arguments, true);
    for (const part of objectsOf(item.content)) {
      addOutput(reading, part.text, item.type === "message");
      if (part.type === "refusal") reading.cutShort = true;
    }
  }
}

function readEvent(reading: Reading, data: JsonObject): EventKind {
  const type = stringOf(data.type) ?? "";
  if (type === "error" || type === "response.failed" || data.error) return "error";
  if (type === "response.completed" || type === "response.incomplete") {
    // The closing event repeats the whole output, which the deltas have counted already.
    const streamed = reading.outputLength;
    readResponse(reading, objectOf(data.response));
    reading.outputLength = streamed || reading.outputLength;
    return "closing";
  }
  reading.id ??= stringOf(objectOf(data.response).id);
  addOutput(reading, data.delta, !type.includes("reasoning"));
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
  // Unless `store` is false, the next call may refer to this one.
  holdsState: (body) =>
    body.store !== false ||
    Boolean(body.previous_response_id || body.conversation || body.prompt) ||
    objectsOf(body.input).some(isReference) ||
    namesStoredThing([body.input, body.tools]),
  injectPrompt(text, { instructions, input }, prompt, mode) {
    text.set("instructions", mode === "replace" ? prompt : joinPrompts(prompt, instructions));
    if (mode === "replace" && Array.isArray(input))
      text.setItems("input", withoutSystemItems(text, "input", input));
  },
  readReply(reply) {
    if (!Array.isArray(reply.output) || reply.status === "failed") return null;
    const reading = emptyReading();
    readResponse(reading, reply);
    return reading;
  },
  stream: { completionStyle: false, reader: (reading) => (data) => readEvent(reading, data) },
};
