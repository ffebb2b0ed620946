import type { ObjectText } from "@/lib/json/object-text";
import type { JsonObject } from "@/lib/json/values";
import type { PromptMode } from "@/lib/prompts/schema";
import { type Billed, emptyBilling } from "./billing";

export type Dialect = "openai" | "anthropic";

/** What an answer says about itself. A stream fills it in as it goes. */
export interface ReplySummary extends Billed {
  id: string | null;
  /** Known early in some streams, and a better guess than ours if the stream breaks. */
  inputTokens: number | null;
  finishReason: string | null;
  /** Cut off by the token limit, or refused. */
  cutShort: boolean;
  /** There was text or a tool call. Reasoning alone is no answer. */
  answered: boolean;
  /** Of all that was generated, reasoning included. */
  outputLength: number;
}

export const emptySummary = (): ReplySummary => ({
  id: null,
  usage: null,
  billing: emptyBilling(),
  inputTokens: null,
  finishReason: null,
  cutShort: false,
  answered: false,
  outputLength: 0,
});

/** Counts generated text toward the summary. */
export function addOutput(summary: ReplySummary, text: unknown, isAnswer: boolean): void {
  if (typeof text !== "string") return;
  summary.outputLength += text.length;
  if (isAnswer && !summary.answered) summary.answered = text.trim() !== "";
}

/** `usage` is a chunk that carries nothing else. */
export type EventKind = "ordinary" | "usage" | "closing" | "error";

export interface StreamFormat {
  /** Makes a function that reads each event of one stream into `summary`. */
  reader(summary: ReplySummary): (data: JsonObject) => EventKind;
  /** A quicker way to the data of an event in the middle of an answer. Null if it has to be parsed. */
  skim(text: string): JsonObject | null;
  /** The stream ends with `data: [DONE]`, and has usage only if the call asks for it. */
  completionStyle: boolean;
}

/** All that differs between the endpoints. */
export interface WireFormat {
  /** After `/v1`. */
  path: string;
  dialect: Dialect;
  /** Generated text can be tested. Embeddings and token counts cannot. */
  entersTests: boolean;
  free?: true;
  /** Fields without which no provider would take the call. */
  required: readonly string[];
  /** The fields that hold what the model reads. */
  inputFields: readonly string[];
  /** Paths to the end user's id. The first that has one counts. */
  endUserFields: readonly (readonly [string] | readonly [string, string])[];
  /** The names that the token limit goes by. The first wins if a call has several. */
  tokenLimitFields: readonly string[];
  hasSeed: boolean;
  /** How many answers the call asks for. */
  answers?(body: JsonObject): number;
  /** Throws `Unservable` where there is no place for a prompt. */
  checkPrompt?(body: JsonObject, prompt: string): void;
  /** Edits `text`, which spells `body`. */
  injectPrompt(text: ObjectText, body: JsonObject, prompt: string, mode: PromptMode): void;
  /**
   * Shortens a reply to what `readReply` needs. Only for a format whose replies always pass through as they came.
   * It may spoil an unusual reply, so one that does not read as an answer afterwards is parsed whole.
   */
  withoutBulk?(pieces: Buffer[]): Buffer;
  /** Null if this is no answer. */
  readReply(reply: JsonObject): ReplySummary | null;
  /** Reads what a reply was billed, which one that is no answer can tell too. */
  readBilling?(summary: ReplySummary, reply: JsonObject): void;
  stream: StreamFormat | null;
}
