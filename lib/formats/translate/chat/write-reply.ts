import type { JsonObject } from "@/lib/json/values";
import { merged } from "@/lib/values/merged";
import type { Stop } from "../../stop-reasons";
import type { StreamEvent } from "../../translation";
import type { Usage } from "../../usage";
import { ownId } from "../identifiers";
import {
  type Block,
  type CallBlock,
  calledName,
  type NeutralReply,
  type ReplyWriter,
  textOf,
} from "../neutral-reply";

export const FINISH_REASONS: Record<Stop, string> = {
  end: "stop",
  stop_sequence: "stop",
  tools: "tool_calls",
  cut_off: "length",
  refusal: "content_filter",
};

const DELTA_FIELDS = { text: "content", refusal: "refusal", reasoning: "reasoning_content" };

const toolCall = (block: CallBlock, input: string) => ({
  id: block.id,
  type: "function",
  function: { name: calledName(block), arguments: input },
});

export const chatUsage = (usage: Usage | null): JsonObject | undefined =>
  usage
    ? {
        prompt_tokens: usage.inputTokens,
        completion_tokens: usage.outputTokens,
        total_tokens: usage.inputTokens + usage.outputTokens,
        prompt_tokens_details: {
          cached_tokens: usage.cacheReadTokens,
          cache_write_tokens: usage.cacheWriteTokens,
        },
        completion_tokens_details:
          usage.reasoningTokens === null ? undefined : { reasoning_tokens: usage.reasoningTokens },
      }
    : undefined;

/** The fields that a completion and each of its chunks begin with. */
export const choicesHeading = ({ id, model, context }: NeutralReply, object: string): JsonObject => ({
  id: id ?? ownId("cmpl", context.requestId),
  object,
  created: Math.floor(context.at.getTime() / 1000),
  model,
});

/** Writes the chunks of a stream of choices. */
export class Chunks {
  /** What every chunk begins with, which is most of its text and so is written only once. */
  private readonly start: string;

  constructor(
    heading: JsonObject,
    private readonly withUsage: boolean | undefined,
  ) {
    this.start = `${JSON.stringify(heading).slice(0, -1)},"choices":[`;
  }

  of(name: "delta" | "text", value: unknown, finishReason?: string): StreamEvent {
    const end = `"logprobs":null,"finish_reason":${finishReason ? `"${finishReason}"` : "null"}}]`;
    const usage = this.withUsage ? ',"usage":null' : "";
    return { data: `${this.start}{"index":0,"${name}":${JSON.stringify(value)},${end}${usage}}` };
  }

  closing(usage: Usage | null): StreamEvent[] {
    const counts = this.withUsage &&
      usage && { data: `${this.start}],"usage":${JSON.stringify(chatUsage(usage))}}` };
    return [...(counts ? [counts] : []), { data: "[DONE]" }];
  }
}

export class ChatReplyWriter implements ReplyWriter {
  private chunks: Chunks | undefined;
  /** Chat Completions counts tool calls from 0, and no other blocks. */
  private callIndex = -1;

  constructor(private readonly reply: NeutralReply) {}

  whole(usage: Usage | null): JsonObject {
    const { blocks, stop } = this.reply;
    const calls = blocks.flatMap((block) => (block.type === "call" ? toolCall(block, block.text) : []));
    const text = textOf(blocks, "text");
    const refusal = textOf(blocks, "refusal") || null;
    const message = {
      role: "assistant",
      content: text === "" && (calls.length > 0 || refusal) ? null : text,
      refusal,
      reasoning_content: textOf(blocks, "reasoning") || undefined,
      reasoning_details: this.details(),
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    return merged(choicesHeading(this.reply, "chat.completion"), {
      choices: [{ index: 0, message, logprobs: null, finish_reason: FINISH_REASONS[stop] }],
      usage: chatUsage(usage),
    });
  }

  begin = (): StreamEvent[] => this.delta({ role: "assistant", content: "" });

  open = (block: Block): StreamEvent[] =>
    block.type === "call"
      ? this.delta({ tool_calls: [{ index: ++this.callIndex, ...toolCall(block, "") }] })
      : [];

  add = (block: Block, _index: number, text: string): StreamEvent[] =>
    this.delta(
      block.type === "call"
        ? { tool_calls: [{ index: this.callIndex, function: { arguments: text } }] }
        : { [DELTA_FIELDS[block.type]]: text },
    );

  close = (): StreamEvent[] => [];

  end(usage: Usage | null): StreamEvent[] {
    // All in one delta, since clients overwrite a field that they do not know.
    const delta = { reasoning_details: this.details() };
    return [this.stream.of("delta", delta, FINISH_REASONS[this.reply.stop]), ...this.stream.closing(usage)];
  }

  /** Sealed reasoning, in the field that OpenRouter made common. It is of use only in a tool loop. */
  private details(): JsonObject[] | undefined {
    const { blocks, stop } = this.reply;
    const details = blocks.flatMap((block) =>
      block.type === "reasoning" && block.mark ? { type: "reasoning.encrypted", data: block.mark } : [],
    );
    return stop === "tools" && details.length > 0 ? details : undefined;
  }

  private get stream(): Chunks {
    const { reply } = this;
    return (this.chunks ??= new Chunks(
      choicesHeading(reply, "chat.completion.chunk"),
      reply.context.wishes.usageChunk,
    ));
  }

  private delta(delta: JsonObject): StreamEvent[] {
    return [this.stream.of("delta", delta)];
  }
}
