import { isObject, type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import type { StreamEvent, StreamTranslator } from "../../translation";
import { portableToolId, replyToolId } from "../identifiers";
import { BlockQueue, messagesEvent, type ToolBlock } from "./block-queue";
import {
  answerText,
  argumentsText,
  messagesHeading,
  shownReasoning,
  stopFields,
  usageForMessages,
} from "./messages-reply";

/** Turns Chat Completions chunks into Messages events. */
export class MessagesStream implements StreamTranslator {
  private readonly blocks = new BlockQueue();
  /** The latest call at each of the provider's indexes. */
  private readonly calls = new Map<unknown, ToolBlock>();
  private callCount = 0;
  private started = false;
  private refused = false;
  private finishingChoice: JsonObject = {};
  private usage: unknown = null;

  constructor(private readonly callerBody: JsonObject) {}

  push(chunk: JsonObject): StreamEvent[] {
    if (isObject(chunk.usage)) this.usage = chunk.usage;
    const [choice] = objectsOf(chunk.choices);
    // Azure opens with a chunk that has no choices and an empty id, and the caller needs the real one.
    if (!choice) return chunk.id ? this.start(chunk) : [];

    const delta = objectOf(choice.delta);
    if (choice.finish_reason) this.finishingChoice = choice;
    if (delta.refusal) this.refused = true;
    this.blocks.addWords("thinking", shownReasoning(delta, this.callerBody));
    this.blocks.addWords("text", answerText(delta));
    for (const call of objectsOf(delta.tool_calls)) this.continueCall(call, chunk.id);
    return [...this.start(chunk), ...this.blocks.drain(false)];
  }

  end(): StreamEvent[] {
    const seen = { refused: this.refused, calledTools: this.callCount > 0 };
    const delta = stopFields(this.finishingChoice, seen, this.callerBody);
    return [
      ...this.start({}),
      ...this.blocks.drain(true),
      messagesEvent("message_delta", { delta, usage: usageForMessages(this.usage) }),
      messagesEvent("message_stop"),
    ];
  }

  private start(chunk: JsonObject): StreamEvent[] {
    if (this.started) return [];
    this.started = true;
    const message = {
      ...messagesHeading(chunk, this.callerBody),
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: usageForMessages(this.usage),
    };
    return [messagesEvent("message_start", { message })];
  }

  private continueCall(call: JsonObject, replyId: unknown): void {
    const id = stringOf(call.id);
    const name = stringOf(objectOf(call.function).name) ?? "";
    let block = this.calls.get(call.index);
    // Some servers give every call the same index, or none, and tell them apart by id.
    if (!block || (id && name && block.name && portableToolId(id) !== block.id)) {
      block = this.blocks.addTool(replyToolId(id, replyId, this.callCount));
      this.calls.set(call.index, block);
      this.callCount += 1;
    }
    block.name ||= name;
    // The SDK's accumulator cannot parse arguments that so far are only white space.
    const fragment = block.written === "" ? argumentsText(call).trimStart() : argumentsText(call);
    block.written += fragment;
    block.unsent += fragment;
  }
}
