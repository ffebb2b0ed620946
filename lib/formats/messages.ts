import { type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { merged } from "@/lib/values/merged";
import { readBlockBilling, readMessagesBilling } from "./billing";
import { joinPrompts } from "./prompt-text";
import { skimMessagesEvent } from "./skim";
import { isCutShort } from "./stop-reasons";
import { messagesUsage } from "./usage";
import {
  addOutput,
  emptySummary,
  type ReplySummary,
  type StreamFormat,
  type WireFormat,
} from "./wire-format";

/** Reads a whole block, the start of one, or a delta. */
function readBlock(summary: ReplySummary, block: JsonObject): void {
  readBlockBilling(summary, block);
  addOutput(summary, block.text ?? block.partial_json ?? block.name, true);
  addOutput(summary, block.thinking, false);
  if (block.input) addOutput(summary, JSON.stringify(block.input), true);
}

function readStop(summary: ReplySummary, stopReason: unknown): void {
  summary.finishReason = stringOf(stopReason) ?? summary.finishReason;
  summary.cutShort = isCutShort(summary.finishReason);
}

const reader: StreamFormat["reader"] = (summary) => {
  let model: unknown;
  let usage: JsonObject = {};
  return (data) => {
    switch (data.type) {
      case "message_start":
        summary.id = stringOf(objectOf(data.message).id);
        model = objectOf(data.message).model;
        usage = objectOf(objectOf(data.message).usage);
        summary.inputTokens = messagesUsage({ ...usage, output_tokens: 0 })?.inputTokens ?? null;
        return "ordinary";
      case "content_block_start":
      case "content_block_delta":
        readBlock(summary, objectOf(data.content_block ?? data.delta));
        return "ordinary";
      case "message_delta": {
        readStop(summary, objectOf(data.delta).stop_reason);
        // Its counts are running totals, which replace the earlier ones. A null leaves one as it was.
        const given = Object.entries(objectOf(data.usage)).filter(([, count]) => count !== null);
        usage = merged(usage, Object.fromEntries(given));
        if (objectOf(data.usage).output_tokens != null)
          readMessagesBilling(summary, merged(objectOf(data.delta), { model, usage }));
        return "ordinary";
      }
      case "message_stop":
        return "closing";
      default:
        return data.type === "error" || data.error ? "error" : "ordinary";
    }
  };
};

export const messages: WireFormat = {
  path: "/messages",
  dialect: "anthropic",
  entersTests: true,
  required: ["messages", "max_tokens"],
  inputFields: ["system", "messages"],
  endUserFields: [["metadata", "user_id"]],
  tokenLimitFields: ["max_tokens"],
  hasSeed: false,
  injectPrompt(text, { system }, prompt, mode) {
    if (mode === "replace") text.set("system", prompt);
    else if (!Array.isArray(system)) text.set("system", joinPrompts(prompt, system));
    else text.editItems("system", [{ type: "text", text: prompt }]);
  },
  readReply(reply) {
    if (!Array.isArray(reply.content)) return null;
    const summary = { ...emptySummary(), id: stringOf(reply.id) };
    readMessagesBilling(summary, reply);
    for (const block of objectsOf(reply.content)) readBlock(summary, block);
    readStop(summary, reply.stop_reason);
    return summary;
  },
  stream: { completionStyle: false, skim: skimMessagesEvent, reader },
};

export const countTokens: WireFormat = {
  ...messages,
  path: "/messages/count_tokens",
  entersTests: false,
  free: true,
  required: ["messages"],
  tokenLimitFields: [],
  readReply: (reply) => (typeof reply.input_tokens === "number" ? emptySummary() : null),
  stream: null,
};
