import { isObject, type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { completionUsage } from "../../usage";
import { parseArguments, stringifyExact } from "../exact-json";
import { malformed } from "../fields";
import { replyToolId } from "../identifiers";

/** Messages cannot say that usage is unknown, so a provider's silence reads as 0 to the caller. */
export function usageForMessages(reported: unknown): JsonObject {
  const usage = completionUsage(reported);
  if (!usage) return { input_tokens: 0, output_tokens: 0 };
  const reasoningTokens = objectOf(objectOf(reported).completion_tokens_details).reasoning_tokens;
  return {
    input_tokens: usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
    output_tokens_details: typeof reasoningTokens === "number" ? { thinking_tokens: reasoningTokens } : null,
  };
}

interface Seen {
  refused: boolean;
  calledTools: boolean;
}

/** The stop fields of a message, from the choice that finished it. */
export function stopFields(
  choice: JsonObject,
  { refused, calledTools }: Seen,
  callerBody: JsonObject,
): JsonObject {
  const stop = { stop_reason: "end_turn", stop_sequence: null, stop_details: null };
  if (refused || choice.finish_reason === "content_filter") {
    const details = { type: "refusal", category: null, explanation: null };
    return { ...stop, stop_reason: "refusal", stop_details: details };
  }
  if (choice.finish_reason === "length") return { ...stop, stop_reason: "max_tokens" };
  // A forced tool call finishes with `stop`, so the calls themselves are the evidence.
  if (calledTools) return { ...stop, stop_reason: "tool_use" };
  // OpenAI does not say which sequence matched. vLLM and SGLang do, each in a field of its own.
  const matched = stringOf(choice.stop_reason) ?? stringOf(choice.matched_stop);
  if (matched && Array.isArray(callerBody.stop_sequences) && callerBody.stop_sequences.includes(matched)) {
    return { ...stop, stop_reason: "stop_sequence", stop_sequence: matched };
  }
  return stop;
}

/** A caller that did not ask for thinking expects the answer in the first block. */
export function shownReasoning(message: JsonObject, callerBody: JsonObject): string {
  const { type, display } = objectOf(callerBody.thinking);
  if (type !== "adaptive" || display === "omitted") return "";
  return stringOf(message.reasoning_content) ?? stringOf(message.reasoning) ?? "";
}

/** Some compatible servers write `content` as a list of parts. */
export function answerText({ content, refusal }: JsonObject): string {
  const text =
    stringOf(content) ??
    objectsOf(content)
      .map((part) => stringOf(part.text) ?? "")
      .join("");
  return text + (stringOf(refusal) ?? "");
}

/** Some compatible servers write `arguments` as an object. */
export function argumentsText(call: JsonObject): string {
  const given = objectOf(call.function).arguments;
  return isObject(given) ? stringifyExact(given) : (stringOf(given) ?? "");
}

export function messagesHeading(reply: JsonObject, callerBody: JsonObject): JsonObject {
  return { id: reply.id ?? "", type: "message", role: "assistant", model: reply.model || callerBody.model };
}

function toolInput(call: JsonObject, choice: JsonObject): JsonObject {
  const input = parseArguments(argumentsText(call));
  if (input) return input;
  // `max_tokens` already tells the caller not to run the call. Otherwise `{}` would pass for the model's choice.
  if (choice.finish_reason === "length") return {};
  return malformed("tool_calls.function.arguments", "the text of a JSON object in the provider's reply");
}

/** The Messages reply for a chat completion. */
export function messagesReply(reply: JsonObject, callerBody: JsonObject): JsonObject {
  const choice = objectsOf(reply.choices)[0] ?? malformed("choices", "given in the provider's reply");
  const message = objectOf(choice.message);
  const thinking = shownReasoning(message, callerBody);
  const text = answerText(message);
  const toolUses = objectsOf(message.tool_calls).map((call, position) => ({
    type: "tool_use",
    id: replyToolId(call.id, reply.id, position),
    name: stringOf(objectOf(call.function).name) ?? "",
    input: toolInput(call, choice),
    caller: { type: "direct" },
  }));
  return {
    ...messagesHeading(reply, callerBody),
    content: [
      ...(thinking ? [{ type: "thinking", thinking, signature: "" }] : []),
      ...(text ? [{ type: "text", text }] : []),
      ...toolUses,
    ],
    ...stopFields(
      choice,
      { refused: Boolean(message.refusal), calledTools: toolUses.length > 0 },
      callerBody,
    ),
    usage: usageForMessages(reply.usage),
  };
}
