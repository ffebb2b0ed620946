import type { Provider } from "@/lib/db/generated/client";
import { ApiError } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { lookupName } from "@/lib/values/lookup-name";
import { HOSTS, hostOf } from "./hosts";
import type { ListedModel } from "./model-lists";
import { shownPrice } from "./prices";
import { requireProvider } from "./providers";
import type { ProviderModels } from "./schema";
import { loadPriceBook } from "./stored-prices";

/** `note` says what the check could not establish. */
export type ListedModels = { models: ListedModel[]; note: string | null } | { problem: string };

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

  const { idPrefix = "" } = HOSTS[hostOf(provider)];
  const bare = (id: string) => (id.startsWith(idPrefix) ? id.slice(idPrefix.length) : id);
  const catalogue = await prisma.model.findMany({
    where: { organization_id: org.id },
    select: { name: true, lookup_name: true, provider_id: true, upstream_model: true },
  });
  const own = catalogue.filter(({ provider_id }) => provider_id === provider.id);
  const imported = new Map(own.map(({ upstream_model, name }) => [bare(upstream_model), name]));
  const taken = new Set(catalogue.map(({ lookup_name }) => lookup_name));
  const prefix = lookupName(provider.name).replace(/\s+/g, "-");
  function freeName(id: string): string {
    let name = id;
    for (let attempt = 1; taken.has(lookupName(name)); attempt++)
      name = `${prefix}${attempt > 1 ? `-${attempt}` : ""}/${id}`;
    taken.add(lookupName(name));
    return name;
  }

  const book = await loadPriceBook(org.services.sql, org.id);
  const now = clock.now();
  const byId = new Map(listed.models.map((model) => [bare(model.id), model]));
  const models = [...byId]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([id, { baseModel: base_model, pricing }]) => {
      const model = { upstream_model: id, base_model, pricing: null, provider };
      return {
        id,
        name: imported.get(id) ?? freeName(id),
        base_model,
        // The host's own list is newer than any built-in price.
        pricing,
        price: pricing ?? shownPrice(book, model, now).price,
        imported: imported.has(id),
      };
    });
  return { models, note: listed.note };
}
