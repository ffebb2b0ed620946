import { calcPrice, findProvider, type ModelPrice } from "@pydantic/genai-prices";
import type { Pricing, ProviderKind } from "./schema";
import { SIMULATED_MODELS } from "./simulated-models";

export interface PricedModel {
  upstream_model: string;
  pricing: unknown;
  provider: { kind: ProviderKind; base_url: string | null };
}

/** Some models cost more for every token once the input is long. */
export type PriceList = (inputTokens: number) => Pricing;

/** OpenAI publishes these for anyone to run, so its own price says nothing of another server's. */
const OPEN_WEIGHTS = /gpt-oss/i;

function rateAt(rate: ModelPrice[string], inputTokens: number): number | undefined {
  if (typeof rate !== "object") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}

/**
 * A known host has its own prices. Any other is taken to be a proxy for the vendor whose format it
 * speaks, so `gpt-4o` is priced there and a local `llama3` is not.
 */
function builtInPrices(
  { upstream_model, provider }: PricedModel,
  at: Date,
  serviceTier: string | null,
): PriceList | null {
  if (provider.kind === "simulated") {
    const price = SIMULATED_MODELS.find(({ id }) => id === upstream_model)?.price;
    return price ? () => price : null;
  }
  const host = findProvider({ providerApiUrl: provider.base_url ?? "" });
  if (!host && OPEN_WEIGHTS.test(upstream_model)) return null;
  const rates = calcPrice({ input_tokens: 0 }, upstream_model, {
    providerId: host?.id ?? provider.kind,
    timestamp: at,
    priceContext: serviceTier ? { service_tier: serviceTier } : undefined,
  })?.model_price;
  if (rates?.input_mtok === undefined) return null;
  return (inputTokens) => ({
    input: rateAt(rates.input_mtok, inputTokens) ?? 0,
    // Embedding models have no output.
    output: rateAt(rates.output_mtok, inputTokens) ?? 0,
    cache_read: rateAt(rates.cache_read_mtok, inputTokens),
    cache_write: rateAt(rates.cache_write_mtok, inputTokens),
    cache_write_1h: rateAt(rates.cache_write_1h_mtok, inputTokens),
  });
}

/** The prices in force at a moment, or null for an unpriced model. */
export function pricesOf(model: PricedModel, at: Date, serviceTier: string | null = null): PriceList | null {
  return model.pricing ? () => model.pricing as Pricing : builtInPrices(model, at, serviceTier);
}
