import type { JsonObject } from "@/lib/json/values";
import { merged } from "@/lib/values/merged";
import type { StreamEvent } from "../../translation";
import type { Usage } from "../../usage";
import { ownId } from "../identifiers";
import { type Block, calledName, type NeutralReply, type ReplyWriter, typedEvent } from "../neutral-reply";

/** For each kind of output item: the prefix of its id, the name of its text's events, and the field that holds the text. */
const KINDS = {
  text: { prefix: "msg", event: "output_text", field: "text" },
  refusal: { prefix: "msg", event: "refusal", field: "refusal" },
  reasoning: { prefix: "rs", event: "reasoning_summary_text", field: "text" },
  call: { prefix: "fc", event: "function_call_arguments", field: "arguments" },
  freeform: { prefix: "ctc", event: "custom_tool_call_input", field: "input" },
};

const DEFAULTS = {
  instructions: null,
  tools: [],
  tool_choice: "auto",
  parallel_tool_calls: true,
  temperature: null,
  top_p: null,
  metadata: {},
  store: false,
};

const kindOf = (block: Block) =>
  KINDS[block.type === "call" && block.alias?.freeform ? "freeform" : block.type];

function partOf({ type }: Block, text: string): JsonObject {
  if (type === "refusal") return { type, refusal: text };
  return type === "text"
    ? { type: "output_text", text, annotations: [], logprobs: [] }
    : { type: "summary_text", text };
}

const responsesUsage = (usage: Usage | null) =>
  usage && {
    input_tokens: usage.inputTokens,
    input_tokens_details: {
      cached_tokens: usage.cacheReadTokens,
      cache_write_tokens: usage.cacheWriteTokens,
    },
    output_tokens: usage.outputTokens,
    // Clients require the count, so an unknown one reads as 0.
    output_tokens_details: { reasoning_tokens: usage.reasoningTokens ?? 0 },
    total_tokens: usage.inputTokens + usage.outputTokens,
  };

/** Every id is Splitlane's own, so that a later call that refers to one is never sent to a provider that lacks it. */
export class ResponsesReplyWriter implements ReplyWriter {
  readonly ownId: string;
  private sequence = 0;
  private readonly itemIds: string[] = [];
  /** The fields that each delta of the open block repeats, as text. Null until its part has been announced. */
  private deltaFields: string | null = null;

  constructor(private readonly reply: NeutralReply) {
    this.ownId = ownId("resp", reply.context.requestId);
  }

  whole(usage: Usage | null): JsonObject {
    const { blocks, stop } = this.reply;
    const isFiltered = stop === "refusal" && !blocks.some(({ type }) => type === "refusal");
    const reason = stop === "cut_off" ? "max_output_tokens" : isFiltered ? "content_filter" : null;
    return {
      ...this.heading(),
      status: reason ? "incomplete" : "completed",
      incomplete_details: reason && { reason },
      output: blocks.map((block, index) => this.item(block, index, true)),
      usage: responsesUsage(usage),
    };
  }

  begin(): StreamEvent[] {
    const response = {
      ...this.heading(),
      status: "in_progress",
      incomplete_details: null,
      output: [],
      usage: null,
    };
    return [this.event("created", { response }), this.event("in_progress", { response })];
  }

  open(block: Block, output_index: number): StreamEvent[] {
    this.deltaFields = null;
    return [this.event("output_item.added", { output_index, item: this.item(block, output_index, false) })];
  }

  add(block: Block, index: number, delta: string): StreamEvent[] {
    const opening = this.deltaFields ? [] : this.partEvent("added", block, index, "");
    this.deltaFields ??= JSON.stringify(this.place(block, index)).slice(1, -1);
    const event = `response.${kindOf(block).event}.delta`;
    const data = `{"type":"${event}","sequence_number":${this.sequence++},${this.deltaFields},"delta":${JSON.stringify(delta)}}`;
    return [...opening, { event, data }];
  }

  close(block: Block, output_index: number): StreamEvent[] {
    const { event, field } = kindOf(block);
    const name = block.type === "call" ? calledName(block) : undefined;
    const events = this.deltaFields
      ? [
          this.event(`${event}.done`, { ...this.place(block, output_index), name, [field]: block.text }),
          ...this.partEvent("done", block, output_index, block.text),
        ]
      : [];
    return [
      ...events,
      this.event("output_item.done", { output_index, item: this.item(block, output_index, true) }),
    ];
  }

  end(usage: Usage | null): StreamEvent[] {
    const response = this.whole(usage);
    return [this.event(String(response.status), { response })];
  }

  private heading(): JsonObject {
    const { model, context } = this.reply;
    const created_at = Math.floor(context.at.getTime() / 1000);
    return {
      id: this.ownId,
      object: "response",
      created_at,
      model,
      error: null,
      ...DEFAULTS,
      ...context.wishes.echo,
    };
  }

  private idOf(block: Block, index: number): string {
    return (this.itemIds[index] ??= ownId(kindOf(block).prefix, this.reply.context.requestId, index));
  }

  private item(block: Block, index: number, isDone: boolean): JsonObject {
    const id = this.idOf(block, index);
    const isCutOff = this.reply.stop === "cut_off" && index === this.reply.blocks.length - 1;
    const status = !isDone ? "in_progress" : isCutOff ? "incomplete" : "completed";
    const parts = isDone && block.text !== "" ? [partOf(block, block.text)] : [];
    if (block.type === "reasoning")
      return { id, type: "reasoning", summary: parts, encrypted_content: block.mark ?? undefined };
    if (block.type !== "call") return { id, type: "message", role: "assistant", status, content: parts };
    return {
      id,
      type: block.alias?.freeform ? "custom_tool_call" : "function_call",
      status,
      call_id: block.id,
      name: calledName(block),
      namespace: block.alias?.namespace,
      [kindOf(block).field]: isDone ? block.text : "",
    };
  }

  private place(block: Block, output_index: number): JsonObject {
    const place = { item_id: this.idOf(block, output_index), output_index };
    if (block.type === "call") return place;
    return merged(
      place,
      block.type === "reasoning" ? { summary_index: 0 } : { content_index: 0, logprobs: [] },
    );
  }

  private partEvent(step: "added" | "done", block: Block, index: number, text: string): StreamEvent[] {
    if (block.type === "call") return [];
    const name = block.type === "reasoning" ? "reasoning_summary_part" : "content_part";
    return [
      this.event(`${name}.${step}`, {
        ...this.place(block, index),
        logprobs: undefined,
        part: partOf(block, text),
      }),
    ];
  }

  private event(name: string, fields: JsonObject): StreamEvent {
    return typedEvent(`response.${name}`, { sequence_number: this.sequence++, ...fields });
  }
}
