import type { JsonObject } from "@/lib/json/values";
import type { StreamEvent } from "../../translation";
import { parseExact } from "../exact-json";

export type ToolBlock = { type: "tool_use"; id: string; name: string; written: string; unsent: string };
type Block = ToolBlock | { type: "text" | "thinking"; unsent: string };

export const messagesEvent = (type: string, fields: JsonObject = {}): StreamEvent => ({
  event: type,
  data: JSON.stringify({ type, ...fields }),
});

function opening(block: Block): JsonObject {
  if (block.type === "tool_use") {
    return { type: block.type, id: block.id, name: block.name, input: {}, caller: { type: "direct" } };
  }
  if (block.type === "text") return { type: block.type, text: "" };
  return { type: block.type, thinking: "", signature: "" };
}

function delta({ type, unsent }: Block): JsonObject {
  if (type === "tool_use") return { type: "input_json_delta", partial_json: unsent };
  return { type: `${type}_delta`, [type]: unsent };
}

/** Text can go on in a later block, but a tool call's arguments cannot. */
function canClose(block: Block): boolean {
  if (block.type !== "tool_use") return true;
  return block.written.trimEnd().endsWith("}") && parseExact(block.written) !== null;
}

/**
 * Messages streams one block at a time, while Chat Completions may interleave parallel tool calls.
 * The oldest unfinished block is sent as it arrives, and the others wait behind it.
 */
export class BlockQueue {
  private readonly waiting: Block[] = [];
  private index = 0;
  private isOpen = false;

  addWords(type: "text" | "thinking", words: string): void {
    if (words === "") return;
    const last = this.waiting.at(-1);
    if (last?.type === type) last.unsent += words;
    else this.waiting.push({ type, unsent: words });
  }

  addTool(id: string): ToolBlock {
    const block: ToolBlock = { type: "tool_use", id, name: "", written: "", unsent: "" };
    this.waiting.push(block);
    return block;
  }

  /** The events that can go out now. Once the stream has `ended`, that is all of them. */
  drain(ended: boolean): StreamEvent[] {
    const events: StreamEvent[] = [];
    for (let block = this.waiting[0]; block; block = this.waiting[0]) {
      if (!ended && block.type === "tool_use" && block.name === "") break;
      events.push(...this.send(block));
      const isFinished = ended || (this.waiting.length > 1 && canClose(block));
      if (!isFinished) break;
      events.push(messagesEvent("content_block_stop", { index: this.index }));
      this.waiting.shift();
      this.index += 1;
      this.isOpen = false;
    }
    return events;
  }

  private send(block: Block): StreamEvent[] {
    const { index } = this;
    const events: StreamEvent[] = [];
    if (!this.isOpen)
      events.push(messagesEvent("content_block_start", { index, content_block: opening(block) }));
    if (block.unsent) events.push(messagesEvent("content_block_delta", { index, delta: delta(block) }));
    this.isOpen = true;
    block.unsent = "";
    return events;
  }
}
