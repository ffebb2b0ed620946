import { type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { messagesUsage } from "../../usage";
import { stringifyExact } from "../exact-json";
import { malformed, nonEmpty } from "../fields";

const FINISH_REASONS = new Map<unknown, string>([
  ["tool_use", "tool_calls"],
  ["refusal", "content_filter"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  // These two leave the answer unfinished, and `length` is the only way Chat Completions has to say so.
  ["pause_turn", "length"],
  ["schema_enforcement_failed", "length"],
]);

export const finishReason = (stopReason: unknown): string => FINISH_REASONS.get(stopReason) ?? "stop";

/** Takes a message, or the `delta` that closes a streamed one. */
export const refusalOf = ({ stop_reason, stop_details }: JsonObject): string | null =>
  stop_reason === "refusal" ? stringOf(objectOf(stop_details).explanation) : null;

export function chatUsage(reported: unknown): JsonObject | undefined {
  const usage = messagesUsage(reported);
  if (!usage) return undefined;
  const thinkingTokens = objectOf(objectOf(reported).output_tokens_details).thinking_tokens;
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: usage.inputTokens + usage.outputTokens,
    prompt_tokens_details: {
      cached_tokens: usage.cacheReadTokens,
      cache_write_tokens: usage.cacheWriteTokens,
    },
    completion_tokens_details:
      typeof thinkingTokens === "number" ? { reasoning_tokens: thinkingTokens } : undefined,
  };
}

/** The fields that a completion and each of its chunks begin with. */
export function chatHeading(message: JsonObject, callerBody: JsonObject, now: Date): JsonObject {
  return {
    id: message.id,
    created: Math.floor(now.getTime() / 1000),
    model: message.model ?? callerBody.model,
  };
}

export const toolCall = (block: JsonObject, argumentsText: string): JsonObject => ({
  id: block.id,
  type: "function",
  function: { name: block.name, arguments: argumentsText },
});

function joined(blocks: JsonObject[], type: "text" | "thinking"): string {
  return blocks.map((block) => (block.type === type ? (stringOf(block[type]) ?? "") : "")).join("");
}

/** The chat completion for a Messages reply. */
export function chatReply(reply: JsonObject, callerBody: JsonObject, now: Date): JsonObject {
  if (!Array.isArray(reply.content)) malformed("content", "an array in the provider's reply");
  const blocks = objectsOf(reply.content);
  const toolUses = blocks.filter((block) => block.type === "tool_use");
  const refusal = refusalOf(reply);
  const text = joined(blocks, "text");
  const message = {
    role: "assistant",
    content: text === "" && (toolUses.length > 0 || refusal) ? null : text,
    refusal,
    reasoning_content: joined(blocks, "thinking") || undefined,
    tool_calls: nonEmpty(toolUses.map((block) => toolCall(block, stringifyExact(block.input ?? {})))),
  };
  return {
    ...chatHeading(reply, callerBody, now),
    object: "chat.completion",
    choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(reply.stop_reason) }],
    usage: chatUsage(reply.usage),
  };
}
