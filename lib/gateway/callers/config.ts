// What the gateway knows of an organization. It is read once for each version, and never changed.
import type { ModelRules } from "@/lib/catalog/families";
import type { PriceList } from "@/lib/catalog/prices";
import type { ProviderKind } from "@/lib/catalog/schema";
import type { MetricDefinition } from "@/lib/metrics/definition";
import type { PromptMode } from "@/lib/prompts/schema";
import type { TestTarget } from "@/lib/stored-tests/matching";
import type { AssignmentUnit, ConfigOverride, StreamingPolicy } from "@/lib/stored-tests/schema";

export interface ProviderRoute {
  id: string;
  name: string;
  kind: ProviderKind;
  origin: string;
  basePath: string;
  apiKey: string | null;
}

export interface ModelRoute {
  id: string;
  name: string;
  upstreamModel: string;
  provider: ProviderRoute;
  rules: ModelRules;
  fallbacks: ModelRoute[];
  timeoutMs: number;
  firstByteTimeoutMs: number | null;
  createdAt: Date;
  prices(at: Date, serviceTier: string | null): PriceList | null;
}

export interface Prompt {
  content: string;
  mode: PromptMode;
}

export interface RoutedVariant {
  name: string;
  weight: number;
  /** A lookup name. */
  model: string;
  override: ConfigOverride | null;
  prompt: Prompt | null;
}

export interface RoutedTest extends TestTarget {
  id: string;
  trafficShare: number;
  unit: AssignmentUnit;
  streaming: StreamingPolicy;
  frozen: boolean;
  variants: RoutedVariant[];
}

export interface Rollout extends TestTarget {
  testId: string;
  winner: RoutedVariant;
  control: RoutedVariant;
}

export interface Routing {
  promptsEnabled: boolean;
  /** Running and frozen tests, in the order in which they get a call. */
  tests: RoutedTest[];
  /** Newest first. */
  rollouts: Rollout[];
}

export interface OrganizationConfig extends Routing {
  hasBalance: boolean;
  blockedPhrases: string[];
  /** By lookup name. */
  models: Map<string, ModelRoute>;
  /** By template id. */
  publishedPrompts: Map<string, Prompt>;
  feedbackMetrics: Map<string, Pick<MetricDefinition, "kind" | "scope">>;
  /** Running and paused tests, in which a unit's feedback counts. */
  openTestIds: string[];
}

/** Who is calling, and the configuration as it stood when the call arrived. */
export interface Caller {
  orgId: string;
  keyId: string;
  userId: string;
  teamId: string | null;
  hasBudget: boolean;
  rpm: number | null;
  tpm: number | null;
  config: OrganizationConfig;
}
