import { parseArguments } from "@/lib/json/exact-json";
import type { JsonObject } from "@/lib/json/values";
import { merged } from "@/lib/values/merged";
import type { Stop } from "../../stop-reasons";
import { type StreamEvent, Untranslatable } from "../../translation";
import type { Usage } from "../../usage";
import { ownId } from "../identifiers";
import {
  type Block,
  type CallBlock,
  calledName,
  type NeutralReply,
  type ReplyWriter,
  typedEvent,
} from "../neutral-reply";

/** Deltas are most of a stream, so they are put together from text. */
const DELTA_STARTS: Record<Block["type"], string> = {
  text: '"type":"text_delta","text"',
  refusal: '"type":"text_delta","text"',
  reasoning: '"type":"thinking_delta","thinking"',
  call: '"type":"input_json_delta","partial_json"',
};

const STOP_REASONS: Record<Stop, string> = {
  end: "end_turn",
  stop_sequence: "stop_sequence",
  tools: "tool_use",
  cut_off: "max_tokens",
  refusal: "refusal",
};

/** Messages cannot say that usage is unknown, so a provider's silence reads as 0 to the caller. */
function messagesUsage(usage: Usage | null): JsonObject {
  if (!usage) return { input_tokens: 0, output_tokens: 0 };
  return {
    input_tokens: usage.inputTokens - usage.cacheReadTokens - usage.cacheWriteTokens,
    cache_read_input_tokens: usage.cacheReadTokens,
    cache_creation_input_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
    output_tokens_details: usage.reasoningTokens === null ? null : { thinking_tokens: usage.reasoningTokens },
  };
}

const toolUse = (block: CallBlock, input: JsonObject) => ({
  type: "tool_use",
  id: block.id,
  name: calledName(block),
  input,
  caller: { type: "direct" },
});

export class MessagesReplyWriter implements ReplyWriter {
  constructor(private readonly reply: NeutralReply) {}

  whole(usage: Usage | null): JsonObject {
    const content = this.reply.blocks.map((block) => {
      if (block.type === "call") return toolUse(block, this.inputOf(block));
      if (block.type !== "reasoning") return { type: "text", text: block.text };
      return { type: "thinking", thinking: block.text, signature: block.mark ?? "" };
    });
    return merged(this.heading(), { content, ...this.stopFields(), usage: messagesUsage(usage) });
  }

  begin(): StreamEvent[] {
    const message = {
      ...this.heading(),
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: messagesUsage(null),
    };
    return [typedEvent("message_start", { message })];
  }

  open(block: Block, index: number): StreamEvent[] {
    const words =
      block.type === "reasoning"
        ? { type: "thinking", thinking: "", signature: "" }
        : { type: "text", text: "" };
    return [
      typedEvent("content_block_start", {
        index,
        content_block: block.type === "call" ? toolUse(block, {}) : words,
      }),
    ];
  }

  add(block: Block, index: number, text: string): StreamEvent[] {
    const event = "content_block_delta";
    const delta = `{${DELTA_STARTS[block.type]}:${JSON.stringify(text)}}`;
    return [{ event, data: `{"type":"${event}","index":${index},"delta":${delta}}` }];
  }

  close(block: Block, index: number): StreamEvent[] {
    const stop = typedEvent("content_block_stop", { index });
    if (block.type !== "reasoning" || block.mark === null) return [stop];
    return [
      typedEvent("content_block_delta", { index, delta: { type: "signature_delta", signature: block.mark } }),
      stop,
    ];
  }

  end(usage: Usage | null): StreamEvent[] {
    // Clients would mend broken arguments by guessing, and run the call.
    for (const block of this.reply.blocks) if (block.type === "call") this.inputOf(block);
    return [
      typedEvent("message_delta", { delta: this.stopFields(), usage: messagesUsage(usage) }),
      typedEvent("message_stop"),
    ];
  }

  private heading(): JsonObject {
    const { id, model, context } = this.reply;
    return { id: id ?? ownId("msg", context.requestId), type: "message", role: "assistant", model };
  }

  private stopFields(): JsonObject {
    const { stop, stopSequence } = this.reply;
    return {
      stop_reason: STOP_REASONS[stop],
      stop_sequence: stop === "stop_sequence" ? stopSequence : null,
      stop_details: stop === "refusal" ? { type: "refusal", category: null, explanation: null } : null,
    };
  }

  private inputOf({ text }: CallBlock): JsonObject {
    const input = parseArguments(text);
    if (input) return input;
    // `max_tokens` already tells the caller not to run the call. Otherwise `{}` would pass for the model's choice.
    if (this.reply.stop === "cut_off") return {};
    throw new Untranslatable("a tool call's arguments are not a JSON object");
  }
}
