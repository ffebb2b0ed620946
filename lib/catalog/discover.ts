import type { Provider } from "@/lib/db/generated/client";
import { ApiError } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { pricesOf } from "./prices";
import { requireProvider } from "./providers";
import type { ProviderModels } from "./schema";

export type ListedModels = { ids: string[] } | { problem: string };

/** Asks a provider for its models, which also checks its address and key. */
export async function discoverModels(
  org: Actor,
  providerId: string,
  listModels: (provider: Provider) => Promise<ListedModels>,
): Promise<ProviderModels> {
  const { prisma, clock } = org.services;
  const provider = await requireProvider(prisma, org, providerId);
  const listed = await listModels(provider);
  if ("problem" in listed) throw new ApiError("provider_failed", listed.problem);

  const imported = new Set(provider.models.map(({ upstream_model }) => upstream_model));
  const now = clock.now();
  const models = listed.ids.sort().map((id) => ({
    id,
    price: pricesOf({ upstream_model: id, pricing: null, provider }, now)?.(0) ?? null,
    imported: imported.has(id),
  }));
  return { models };
}
