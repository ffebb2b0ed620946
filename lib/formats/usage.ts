import { isObject, objectOf } from "@/lib/json/values";

/** Token counts in one shape for every provider. The cache counts are parts of `inputTokens`. */
export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** The part of `cacheWriteTokens` that is kept for an hour, at a higher price. */
  cacheWrite1hTokens: number;
}

/** No call uses this many tokens, and sums of such counts stay inside a 32-bit column. */
const MAX_TOKENS = 500_000_000;

const count = (value: unknown): number | null =>
  typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_TOKENS ? value : null;

function inclusiveUsage(input: number | null, output: number | null, details: unknown): Usage | null {
  if (input === null || output === null) return null;
  const cacheReadTokens = Math.min(count(objectOf(details).cached_tokens) ?? 0, input);
  const cacheWriteTokens = Math.min(
    count(objectOf(details).cache_write_tokens) ?? 0,
    input - cacheReadTokens,
  );
  return {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: 0,
  };
}

/** Chat Completions and Completions. Reasoning tokens are already inside `completion_tokens`. */
export function completionUsage(usage: unknown): Usage | null {
  if (!isObject(usage)) return null;
  return inclusiveUsage(
    count(usage.prompt_tokens),
    count(usage.completion_tokens),
    usage.prompt_tokens_details,
  );
}

export function embeddingUsage(usage: unknown): Usage | null {
  return inclusiveUsage(count(objectOf(usage).prompt_tokens), 0, null);
}

export function responsesUsage(usage: unknown): Usage | null {
  if (!isObject(usage)) return null;
  return inclusiveUsage(count(usage.input_tokens), count(usage.output_tokens), usage.input_tokens_details);
}

/** Messages counts cached tokens beside `input_tokens`, not inside it. */
export function messagesUsage(usage: unknown): Usage | null {
  if (!isObject(usage)) return null;
  const uncached = count(usage.input_tokens);
  const outputTokens = count(usage.output_tokens);
  if (uncached === null || outputTokens === null) return null;
  const cacheReadTokens = count(usage.cache_read_input_tokens) ?? 0;
  const cacheWriteTokens = count(usage.cache_creation_input_tokens) ?? 0;
  const forAnHour = count(objectOf(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0;
  return {
    inputTokens: uncached + cacheReadTokens + cacheWriteTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    cacheWrite1hTokens: Math.min(forAnHour, cacheWriteTokens),
  };
}
