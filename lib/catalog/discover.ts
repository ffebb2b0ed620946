import { ApiError } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { runtime } from "@/lib/runtime";
import { pricesOf } from "./prices";
import { requireProvider } from "./providers";
import type { ProviderModels } from "./schema";

/** Asks a provider for its models, which also checks its address and key. */
export async function discoverModels(org: Actor, providerId: string): Promise<ProviderModels> {
  const { prisma, gateway } = runtime();
  const provider = await requireProvider(prisma, org, providerId);
  const listed = await gateway.listProviderModels(provider);
  if ("problem" in listed) throw new ApiError("provider_failed", listed.problem);

  const imported = new Set(provider.models.map(({ upstream_model }) => upstream_model));
  const now = new Date();
  const models = listed.ids.sort().map((id) => ({
    id,
    price: pricesOf({ upstream_model: id, pricing: null, provider }, now)?.(0) ?? null,
    imported: imported.has(id),
  }));
  return { models };
}
