import { costNanos, plainUsage, STAND_IN_PRICE } from "@/lib/catalog/cost";
import type { ReplySummary } from "@/lib/formats/wire-format";
import type { ModelRoute, Prompt } from "../callers/config";
import { CallRequest } from "./call-request";
import { inputOf, SCHEMA_FIELDS } from "./input";
import type { Plan } from "./plan";

const BYTES_PER_TOKEN = 4;
/** The role and the markers around each piece of text. */
const TOKENS_PER_TEXT = 4;
const TOKENS_PER_MEDIA = 1500;
const DEFAULT_OUTPUT_TOKENS = 4096;
const MAX_OUTPUT_TOKENS = 50_000_000;

export function estimateInputTokens(request: CallRequest, prompt: Prompt | null): number {
  const { texts, media, tokens } = inputOf(request);
  let bytes = Buffer.byteLength(prompt?.content ?? "");
  for (const text of texts) bytes += Buffer.byteLength(text);
  for (const field of SCHEMA_FIELDS) bytes += request.text.sizeOf(field);
  return (
    Math.ceil(bytes / BYTES_PER_TOKEN) + texts.length * TOKENS_PER_TEXT + media * TOKENS_PER_MEDIA + tokens
  );
}

/** The limit that goes to the provider, overrides included. Some servers take -1 for none. */
function outputLimit({ first: { format, body } }: Plan): number | null {
  const limit = Math.max(0, ...format.tokenLimitFields.map((field) => Number(body?.raw(field)) || 0));
  return limit > 0 ? limit : null;
}

const estimateAt = (
  model: ModelRoute,
  at: Date,
  inputTokens: number,
  outputTokens: number,
  serviceTier: string | null = null,
) =>
  costNanos(
    plainUsage(inputTokens, outputTokens),
    model.prices(at, serviceTier)?.(inputTokens) ?? STAND_IN_PRICE,
  );

export interface Reservation {
  holdNanos: number;
  /** Toward the key's tokens a minute. */
  tokens: number;
}

/** The most that a call should cost, on the dearest model that could end up serving it. */
export function reservationFor(plan: Plan): Reservation {
  const { format, body, at } = plan.request;
  if (format.free) return { holdNanos: 0, tokens: 0 };
  const input = estimateInputTokens(plan.request, plan.shared.prompt);
  const inAll = (tokens: number) => Math.min(tokens * (format.answers?.(body) ?? 1), MAX_OUTPUT_TOKENS);
  const limit = outputLimit(plan);
  const output = format.tokenLimitFields.length === 0 ? 0 : inAll(limit ?? DEFAULT_OUTPUT_TOKENS);
  const chain = [plan.first.model, ...plan.fallbacks];
  return {
    holdNanos: Math.max(...chain.map((model) => estimateAt(model, at, input, output))),
    tokens: input + inAll(limit ?? 0),
  };
}

/**
 * For a call that must not pass a spend limit. It allows for text that takes twice the usual tokens and, where the
 * call sets no limit, for an answer twice as long as the longest so far. `countedInput` is what another model made of
 * the same input, which is far more than the estimate for a long document.
 */
export function cautiousHold(plan: Plan, longestOutput: number, countedInput: number): number {
  const { request, shared, first } = plan;
  const output = outputLimit(plan) ?? Math.max(DEFAULT_OUTPUT_TOKENS, 2 * longestOutput);
  const inAll = Math.min(output * (request.format.answers?.(request.body) ?? 1), MAX_OUTPUT_TOKENS);
  const input = 2 * Math.max(estimateInputTokens(request, shared.prompt), countedInput);
  // A provider may serve the call at its usual tier whatever was asked.
  return Math.max(
    ...[null, first.serviceTier].map((tier) => estimateAt(first.model, request.at, input, inAll, tier)),
  );
}

/** What to charge for a served call that has no cost: its usage, or else the text that was seen. */
export function estimateCharge(
  plan: Plan,
  model: ModelRoute,
  summary: ReplySummary,
): { nanos: number; tokens: number } {
  const input =
    summary.usage?.inputTokens ??
    summary.inputTokens ??
    estimateInputTokens(plan.request, plan.shared.prompt);
  const output = summary.usage?.outputTokens ?? Math.ceil(summary.outputLength / BYTES_PER_TOKEN);
  return { nanos: estimateAt(model, plan.request.at, input, output), tokens: input + output };
}
