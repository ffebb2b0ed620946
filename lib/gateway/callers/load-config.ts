import { rulesOf } from "@/lib/catalog/families";
import { type PriceList, pricesOf } from "@/lib/catalog/prices";
import type { Model, Provider } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import { BUILT_IN_METRICS } from "@/lib/metrics/built-in";
import type { MetricDefinition } from "@/lib/metrics/definition";
import type { Vault } from "@/lib/secrets/vault";
import { LIVE_STATES, sqlForStates, takesCalls } from "@/lib/stored-tests/lifecycle";
import { targetOfTest } from "@/lib/stored-tests/matching";
import type { TestRow } from "@/lib/stored-tests/rows";
import type { Variant } from "@/lib/stored-tests/schema";
import { lookupName } from "@/lib/values/lookup-name";
import type {
  ModelRoute,
  OrganizationConfig,
  Prompt,
  ProviderRoute,
  Rollout,
  RoutedTest,
  RoutedVariant,
} from "./config";

const DEFAULT_TIMEOUT_MS = 600_000;

type StoredModel = Omit<Model, "created_at"> & { created_at: string; provider: Provider };
type StoredPrompt = Prompt & { id: string; template_id: string; published: boolean };

interface Stored {
  prompts_enabled: boolean;
  blocked_phrases: string[];
  has_balance: boolean;
  models: StoredModel[];
  tests: (Omit<TestRow, "completed_at"> & { completed_at: string })[];
  prompts: StoredPrompt[];
  metrics: MetricDefinition[];
}

// One statement, so that tests, models and prompts are of one moment.
const CONFIG = `
  WITH live AS (
    SELECT * FROM splitlane.ab_tests WHERE organization_id = $1 AND ${sqlForStates(LIVE_STATES)}
  )
  SELECT o.prompts_enabled, o.blocked_phrases, b.credit_balance_nanos IS NOT NULL AS has_balance,
    (SELECT coalesce(json_agg(m ORDER BY m.lookup_name), '[]') FROM (
      SELECT m.*, p AS provider FROM splitlane.models m JOIN splitlane.providers p ON p.id = m.provider_id WHERE m.organization_id = $1
    ) m) AS models,
    (SELECT coalesce(json_agg(live ORDER BY precedence), '[]') FROM live) AS tests,
    (SELECT coalesce(json_agg(v), '[]') FROM (
      SELECT v.id, v.template_id, v.content, v.mode, v.id = t.active_version_id AS published
      FROM splitlane.prompt_templates t JOIN splitlane.prompt_versions v ON v.template_id = t.id
      WHERE t.organization_id = $1 AND (v.id = t.active_version_id
        OR v.id::text IN (SELECT jsonb_array_elements(variants) ->> 'prompt_version_id' FROM live))
    ) v) AS prompts,
    (SELECT coalesce(json_agg(m), '[]') FROM splitlane.metrics m WHERE m.organization_id = $1 AND m.deleted_at IS NULL) AS metrics
  FROM splitlane.organizations o JOIN splitlane.organization_billing b ON b.organization_id = o.id WHERE o.id = $1`;

export function providerRoute(
  { id, name, kind, base_url, api_key_sealed }: Provider,
  vault: Vault,
): ProviderRoute {
  const url = base_url === null ? null : new URL(base_url);
  const apiKey = api_key_sealed && vault.open(api_key_sealed);
  return { id, name, kind, origin: url?.origin ?? "", basePath: url?.pathname ?? "", apiKey };
}

/** Built-in prices can change with the date and the hour, and are too slow to look up for every call. */
function pricesByTheMinute(model: StoredModel): ModelRoute["prices"] {
  const byTier = new Map<string | null, PriceList | null>();
  let minute = 0;
  return (at, serviceTier) => {
    const wanted = Math.floor(at.getTime() / 60_000);
    if (wanted !== minute) byTier.clear();
    minute = wanted;
    if (!byTier.has(serviceTier)) byTier.set(serviceTier, pricesOf(model, at, serviceTier));
    return byTier.get(serviceTier) ?? null;
  };
}

function modelRoutes(models: StoredModel[], vault: Vault): Map<string, ModelRoute> {
  const routes = new Map<string, ModelRoute>();
  const providers = new Map<string, ProviderRoute>();
  for (const model of models) {
    const provider = providers.get(model.provider_id) ?? providerRoute(model.provider, vault);
    providers.set(provider.id, provider);
    routes.set(model.lookup_name, {
      id: model.id,
      name: model.name,
      upstreamModel: model.upstream_model,
      provider,
      rules: rulesOf(model),
      fallbacks: [],
      timeoutMs: model.timeout_ms ?? DEFAULT_TIMEOUT_MS,
      firstByteTimeoutMs: model.first_byte_timeout_ms,
      createdAt: new Date(model.created_at),
      prices: pricesByTheMinute(model),
    });
  }
  for (const { lookup_name, fallbacks } of models) {
    routes
      .get(lookup_name)
      ?.fallbacks.push(...fallbacks.flatMap((name) => routes.get(lookupName(name)) ?? []));
  }
  return routes;
}

export const routedVariant = (
  { name, weight, model, config_override }: Variant,
  prompt: Prompt | null,
): RoutedVariant => ({
  name,
  weight,
  model: lookupName(model),
  override: config_override ?? null,
  prompt,
});

function routedTest(test: Stored["tests"][number], prompts: StoredPrompt[]): RoutedTest {
  return {
    id: test.id,
    ...targetOfTest(test),
    trafficShare: test.traffic_percentage,
    unit: test.assignment_unit,
    streaming: test.streaming,
    frozen: test.frozen,
    variants: test.variants.map((variant) =>
      routedVariant(variant, prompts.find(({ id }) => id === variant.prompt_version_id) ?? null),
    ),
  };
}

function rolloutsOf({ tests, prompts }: Stored): Rollout[] {
  return tests
    .filter(({ rollout_active }) => rollout_active)
    .sort((a, b) => Date.parse(b.completed_at) - Date.parse(a.completed_at))
    .flatMap((test) => {
      const { model, variants } = routedTest(test, prompts);
      const [control] = variants;
      const winner = variants.find(({ name }) => name === test.winner);
      return winner && control ? { testId: test.id, model, winner, control } : [];
    });
}

export async function loadConfig(sql: Sql, vault: Vault, orgId: string): Promise<OrganizationConfig> {
  const [stored] = await sql.query<Stored>(CONFIG, [orgId]);
  if (!stored) throw new Error("A key's organization is missing");
  const { tests, prompts } = stored;
  const metrics = [...BUILT_IN_METRICS.filter(({ feedback }) => feedback), ...stored.metrics];
  return {
    promptsEnabled: stored.prompts_enabled,
    hasBalance: stored.has_balance,
    blockedPhrases: stored.blocked_phrases,
    models: modelRoutes(stored.models, vault),
    tests: tests.filter(takesCalls).map((test) => routedTest(test, prompts)),
    rollouts: rolloutsOf(stored),
    publishedPrompts: new Map(
      prompts.filter(({ published }) => published).map((prompt) => [prompt.template_id, prompt]),
    ),
    feedbackMetrics: new Map(metrics.map((metric) => [metric.name, metric])),
    openTestIds: tests.filter(({ status }) => status !== "completed").map(({ id }) => id),
  };
}
