import type { PriceBook } from "@/lib/catalog/price-book";
import { type Tariff, tariffOf } from "@/lib/catalog/prices";
import { profileOf } from "@/lib/catalog/rules";
import type { Provider } from "@/lib/db/generated/client";
import type { Vault } from "@/lib/secrets/vault";
import { lookupName } from "@/lib/values/lookup-name";
import type { Catalogue, ModelRoute } from "./config";
import { type ProviderRoute, providerRoute } from "./provider-route";
import type { ModelParts, StoredModel } from "./stored-models";

const DEFAULT_TIMEOUT_MS = 600_000;
/** A provider can name a new model in every reply. */
const MOST_TARIFFS = 32;

type ProvidedModel = StoredModel & { provider: Provider };

/** Built-in prices can change with the date and the hour, and are too slow to look up for every call. */
function tariffsByTheMinute(book: PriceBook, model: ProvidedModel): ModelRoute["tariff"] {
  const known = new Map<string, Tariff | null>();
  let minute = 0;
  return (at, query) => {
    const wanted = Math.floor(at.getTime() / 60_000);
    if (wanted !== minute || known.size >= MOST_TARIFFS) known.clear();
    minute = wanted;
    const key = `${query.serviceTier ?? ""}\n${query.replied ?? ""}\n${query.other ?? ""}`;
    if (!known.has(key)) known.set(key, tariffOf(book, model, at, query));
    return known.get(key) ?? null;
  };
}

/** A model's route is made when a call first needs it, so a change costs nothing for the models that are not in use. */
export class ModelRoutes implements Catalogue {
  private readonly routes = new Map<string, ModelRoute>();
  private readonly providerRoutes = new Map<string, ProviderRoute>();

  /** `providers` go by id. */
  constructor(
    private readonly parts: ModelParts,
    private readonly providers: ReadonlyMap<string, Provider>,
    private readonly vault: Vault,
    private readonly book: PriceBook,
  ) {}

  get(name: string): ModelRoute | undefined {
    return this.routes.get(name) ?? this.addWithFallbacks(name);
  }

  list() {
    return [...this.parts.values()]
      .flatMap((part) => [...part.values()])
      .sort((one, other) => (one.lookup_name < other.lookup_name ? -1 : 1))
      .map(({ name, provider_id, created_at }) => ({
        name,
        providerName: this.providerOf(provider_id).name,
        createdAt: new Date(created_at),
      }));
  }

  /** Fallbacks have fallbacks of their own, and may lead in a circle. */
  private addWithFallbacks(wanted: string): ModelRoute | undefined {
    const added = new Map<string, { route: ModelRoute; fallbacks: string[] }>();
    const names = [wanted];
    for (const name of names) {
      const model = this.routes.has(name) || added.has(name) ? undefined : this.find(name);
      if (!model) continue;
      const fallbacks = model.fallbacks.map(lookupName);
      added.set(name, { route: this.routeOf(model), fallbacks });
      names.push(...fallbacks);
    }
    for (const [name, { route }] of added) this.routes.set(name, route);
    for (const { route, fallbacks } of added.values())
      route.fallbacks.push(...fallbacks.flatMap((name) => this.routes.get(name) ?? []));
    return this.routes.get(wanted);
  }

  private find(name: string): ProvidedModel | undefined {
    for (const part of this.parts.values()) {
      const model = part.get(name);
      if (model) return { ...model, provider: this.providerOf(model.provider_id) };
    }
    return undefined;
  }

  private providerOf(id: string): Provider {
    const provider = this.providers.get(id);
    if (!provider) throw new Error("A model's provider is missing");
    return provider;
  }

  private routeOf(model: ProvidedModel): ModelRoute {
    const provider = this.providerRoutes.get(model.provider_id) ?? providerRoute(model.provider, this.vault);
    this.providerRoutes.set(provider.id, provider);
    const tariff = tariffsByTheMinute(this.book, model);
    return {
      ...profileOf(model),
      id: model.id,
      upstreamModel: model.upstream_model,
      provider,
      fallbacks: [],
      timeoutMs: model.timeout_ms ?? DEFAULT_TIMEOUT_MS,
      firstByteTimeoutMs: model.first_byte_timeout_ms,
      createdAt: new Date(model.created_at),
      prices: (at, serviceTier) => tariff(at, { serviceTier })?.tokens ?? null,
      tariff,
    };
  }
}
