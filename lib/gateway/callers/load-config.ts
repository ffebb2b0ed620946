import { loadPriceBook } from "@/lib/catalog/stored-prices";
import type { Provider } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import { BUILT_IN_METRICS } from "@/lib/metrics/built-in";
import type { MetricDefinition } from "@/lib/metrics/definition";
import type { Vault } from "@/lib/secrets/vault";
import { LIVE_STATES, sqlForStates } from "@/lib/stored-tests/lifecycle";
import { type LiveTest, routedTest, routingOf } from "../selection/routing";
import type { OrganizationConfig, Prompt } from "./config";
import { ModelRoutes } from "./model-routes";
import { MODEL_CHANGES, MODEL_PARTS, type ModelChanges, type ModelParts, withChanges } from "./stored-models";

type StoredPrompt = Prompt & { id: string; published: boolean };

interface Stored extends ModelChanges {
  prompts_enabled: boolean;
  blocked_phrases: string[];
  has_balance: boolean;
  may_have_kept_items: boolean;
  providers: Provider[];
  tests: LiveTest[];
  prompts: StoredPrompt[];
  metrics: MetricDefinition[];
}

// One statement, so that tests, models and prompts are of one moment.
const CONFIG = `
  WITH live AS (
    SELECT * FROM splitlane.ab_tests WHERE organization_id = $1 AND ${sqlForStates(LIVE_STATES)}
  ), ${MODEL_PARTS}
  SELECT o.prompts_enabled, o.blocked_phrases, b.credit_balance_nanos IS NOT NULL AS has_balance,
    EXISTS (SELECT FROM splitlane.ab_tests WHERE organization_id = $1 AND keep_state_hours > 0)
      OR EXISTS (SELECT FROM splitlane.kept_items WHERE organization_id = $1) AS may_have_kept_items,
    ${MODEL_CHANGES},
    (SELECT coalesce(json_agg(p), '[]') FROM splitlane.providers p WHERE p.organization_id = $1) AS providers,
    (SELECT coalesce(json_agg(live ORDER BY precedence), '[]') FROM live) AS tests,
    (SELECT coalesce(json_agg(v), '[]') FROM (
      SELECT v.id, v.template_id, v.content, v.mode, v.id = t.active_version_id AS published
      FROM splitlane.prompt_templates t JOIN splitlane.prompt_versions v ON v.template_id = t.id
      WHERE t.organization_id = $1 AND (v.id = t.active_version_id
        OR v.id::text IN (SELECT jsonb_array_elements(variants) ->> 'prompt_version_id' FROM live))
    ) v) AS prompts,
    (SELECT coalesce(json_agg(m), '[]') FROM splitlane.metrics m WHERE m.organization_id = $1 AND m.deleted_at IS NULL) AS metrics
  FROM splitlane.organizations o JOIN splitlane.organization_billing b ON b.organization_id = o.id WHERE o.id = $1`;

/** `known` are the parts of the catalogue that the last reading gave. */
export async function loadConfig(
  sql: Sql,
  vault: Vault,
  orgId: string,
  known: ModelParts,
): Promise<{ config: OrganizationConfig; parts: ModelParts }> {
  const [stored] = await sql.query<Stored>(CONFIG, [orgId, [...known.keys()]]);
  if (!stored) throw new Error("A key's organization is missing");
  const { tests, prompts, prompts_enabled: promptsEnabled } = stored;
  const open = tests.filter(({ status }) => status !== "completed");
  const metrics = [...BUILT_IN_METRICS.filter(({ feedback }) => feedback), ...stored.metrics];
  const routing = routingOf(tests, prompts, promptsEnabled);
  const routed = new Map([...routing.tests, ...routing.shadows].map((test) => [test.id, test]));
  // Routing has made most tests already, but without their dropped variants.
  const withEveryVariant = (test: LiveTest) =>
    (test.dropped_variants.length === 0 && routed.get(test.id)) || routedTest(test, prompts);
  const parts = withChanges(known, stored);
  const providers = new Map(stored.providers.map((provider) => [provider.id, provider]));
  const config = {
    ...routing,
    hasBalance: stored.has_balance,
    mayHaveKeptItems: stored.may_have_kept_items,
    blockedPhrases: stored.blocked_phrases,
    models: new ModelRoutes(parts, providers, vault, await loadPriceBook(sql, orgId)),
    openTests: new Map(open.map((test) => [test.id, withEveryVariant(test)])),
    publishedPrompts: new Map(
      prompts.filter(({ published }) => published).map((prompt) => [prompt.template_id, prompt]),
    ),
    feedbackMetrics: new Map(metrics.map((metric) => [metric.name, metric])),
  };
  return { config, parts };
}
