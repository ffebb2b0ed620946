import { type JsonObject, objectOf, stringOf } from "@/lib/json/values";
import type { StreamEvent, StreamTranslator } from "../../translation";
import { stringifyExact } from "../exact-json";
import { chatHeading, chatUsage, finishReason, refusalOf, toolCall } from "./chat-reply";

interface StreamedCall {
  /** Chat Completions counts tool calls from 0, where Messages counts every block. */
  index: number;
  /** The arguments to send if no delta brings any. */
  unsentInput: unknown;
}

/** Turns Messages events into Chat Completions chunks. */
export class ChatStream implements StreamTranslator {
  private heading: JsonObject;
  private readonly wantsUsage: boolean;
  private readonly calls = new Map<unknown, StreamedCall>();
  private readonly usage: JsonObject = {};
  private ending: JsonObject = {};

  constructor(
    private readonly callerBody: JsonObject,
    private readonly now: Date,
  ) {
    this.heading = chatHeading({}, callerBody, now);
    this.wantsUsage = objectOf(callerBody.stream_options).include_usage === true;
  }

  push(event: JsonObject): StreamEvent[] {
    switch (event.type) {
      case "message_start":
        return this.start(objectOf(event.message));
      case "content_block_start":
        return this.startBlock(event.index, objectOf(event.content_block));
      case "content_block_delta":
        return this.continueBlock(event.index, objectOf(event.delta));
      case "content_block_stop":
        return this.stopBlock(event.index);
      case "message_delta":
        this.ending = { ...this.ending, ...objectOf(event.delta) };
        this.count(event.usage);
        return [];
      default:
        return [];
    }
  }

  end(): StreamEvent[] {
    const refusal = refusalOf(this.ending);
    const events = refusal ? [this.delta({ refusal })] : [];
    events.push(this.delta({}, finishReason(this.ending.stop_reason)));
    const usage = chatUsage(this.usage);
    if (this.wantsUsage && usage) events.push(this.chunk([], usage));
    return [...events, { data: "[DONE]" }];
  }

  private start(message: JsonObject): StreamEvent[] {
    this.heading = chatHeading(message, this.callerBody, this.now);
    this.count(message.usage);
    return [this.delta({ role: "assistant", content: "" })];
  }

  /** Each count is a running total, and null where it has not changed. */
  private count(usage: unknown): void {
    for (const [name, value] of Object.entries(objectOf(usage))) {
      if (value !== null) this.usage[name] = value;
    }
  }

  private startBlock(blockIndex: unknown, block: JsonObject): StreamEvent[] {
    if (block.type !== "tool_use") return this.words(block);
    const index = this.calls.size;
    this.calls.set(blockIndex, { index, unsentInput: block.input ?? {} });
    return [this.delta({ tool_calls: [{ index, ...toolCall(block, "") }] })];
  }

  private continueBlock(blockIndex: unknown, delta: JsonObject): StreamEvent[] {
    const call = this.calls.get(blockIndex);
    if (!call) return this.words(delta);
    const fragment = stringOf(delta.partial_json);
    return fragment ? this.argumentsDelta(call, fragment) : [];
  }

  private stopBlock(blockIndex: unknown): StreamEvent[] {
    const call = this.calls.get(blockIndex);
    return call?.unsentInput ? this.argumentsDelta(call, stringifyExact(call.unsentInput)) : [];
  }

  private words({ text, thinking }: JsonObject): StreamEvent[] {
    if (stringOf(text)) return [this.delta({ content: text })];
    return stringOf(thinking) ? [this.delta({ reasoning_content: thinking })] : [];
  }

  private argumentsDelta(call: StreamedCall, fragment: string): StreamEvent[] {
    call.unsentInput = null;
    return [this.delta({ tool_calls: [{ index: call.index, function: { arguments: fragment } }] })];
  }

  private delta(delta: JsonObject, finish: string | null = null): StreamEvent {
    const choice = { index: 0, delta, logprobs: null, finish_reason: finish };
    return this.chunk([choice], this.wantsUsage ? null : undefined);
  }

  private chunk(choices: JsonObject[], usage: JsonObject | null | undefined): StreamEvent {
    return { data: JSON.stringify({ ...this.heading, object: "chat.completion.chunk", choices, usage }) };
  }
}
