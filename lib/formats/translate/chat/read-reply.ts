import { type JsonObject, objectOf, objectsOf, stringOf } from "@/lib/json/values";
import { merged } from "@/lib/values/merged";
import { stopOf } from "../../stop-reasons";
import { Untranslatable } from "../../translation";
import type { CallBlock, NeutralReply, ReplyReader } from "../neutral-reply";
import { answerText, argumentsText, CallPositions, reasoningText } from "./reply-parts";

export class ChatReplyReader implements ReplyReader {
  private readonly positions = new CallPositions();
  private readonly calls: CallBlock[] = [];
  /** The reasoning that has not been sealed yet. */
  private reasoning = "";
  private details: JsonObject[] = [];

  constructor(private readonly reply: NeutralReply) {}

  whole(completion: JsonObject): void {
    const [choice] = objectsOf(completion.choices);
    if (!choice) throw new Untranslatable("it has no choices");
    const message = objectOf(choice.message);
    const tool_calls = objectsOf(message.tool_calls).map((call, index) => merged(call, { index }));
    this.event({ ...completion, choices: [merged(choice, { delta: merged(message, { tool_calls }) })] });
  }

  event(chunk: JsonObject): void {
    const { reply } = this;
    reply.start(chunk.id, chunk.model);
    const [choice] = objectsOf(chunk.choices);
    if (!choice) return;
    const delta = objectOf(choice.delta);
    const reasoning = reasoningText(delta);
    this.reasoning += reasoning;
    reply.addReasoning(reasoning);
    for (const detail of objectsOf(delta.reasoning_details)) this.addDetail(detail);

    const text = answerText(delta);
    if (text !== "") this.seal();
    reply.addText(text);
    reply.addRefusal(stringOf(delta.refusal) ?? "");
    for (const piece of objectsOf(delta.tool_calls)) this.addPiece(piece);
    if (choice.finish_reason) this.finish(choice);
  }

  end(): void {
    this.seal();
  }

  /** OpenRouter streams each detail in pieces. */
  private addDetail(detail: JsonObject): void {
    const last = this.details.at(-1);
    const field = detail.type === "reasoning.summary" ? "summary" : "text";
    if (!last || last.type !== detail.type || last.index !== detail.index || detail.data)
      this.details.push({ ...detail });
    else {
      last[field] = (stringOf(last[field]) ?? "") + (stringOf(detail[field]) ?? "");
      last.signature ||= detail.signature;
    }
  }

  private takeReasoning(): JsonObject | null {
    const { reasoning, details } = this;
    this.reasoning = "";
    this.details = [];
    if (details.length > 0) return { details };
    return reasoning === "" ? null : { reasoning };
  }

  private seal(): void {
    // Where the caller takes no reasoning, it waits for a call's id to carry it.
    if (this.reply.context.wishes.reasoning === "none") return;
    const state = this.takeReasoning();
    if (state) this.reply.sealReasoning(state);
  }

  private addPiece(piece: JsonObject): void {
    const name = stringOf(objectOf(piece.function).name) ?? "";
    const call = (this.calls[this.positions.of(piece)] ??= this.openCall(piece));
    call.name ||= name;
    this.reply.addArguments(call, argumentsText(piece));
  }

  private openCall({ id, extra_content }: JsonObject): CallBlock {
    this.seal();
    const unsealed = this.takeReasoning();
    const needed = unsealed?.details || this.reply.context.rules.needsReasoningBack ? unsealed : null;
    return this.reply.addCall(id, "", extra_content ? { ...needed, extra_content } : needed);
  }

  private finish(choice: JsonObject): void {
    const stop = stopOf(choice.finish_reason);
    // OpenAI does not say which sequence matched. vLLM and SGLang do, each in a field of its own.
    const matched = stringOf(choice.stop_reason) ?? stringOf(choice.matched_stop);
    if (stop === "end" && matched && this.reply.context.wishes.stops?.includes(matched))
      this.reply.finish("stop_sequence", matched);
    else this.reply.finish(stop);
  }
}
