// What the gateway knows of an organization. It is read once for each version, and never changed.
import type { PriceList, Tariff, TariffQuery } from "@/lib/catalog/prices";
import type { ModelProfile } from "@/lib/catalog/rules";
import type { MetricDefinition } from "@/lib/metrics/definition";
import type { TestKind } from "@/lib/metrics/scored";
import type { PromptMode } from "@/lib/prompts/schema";
import type { TestTarget } from "@/lib/stored-tests/matching";
import type {
  AssignmentUnit,
  ConfigOverride,
  Judge,
  StreamingPolicy,
  VariantOptions,
} from "@/lib/stored-tests/schema";
import type { ProviderRoute } from "./provider-route";

export interface ModelRoute extends ModelProfile {
  id: string;
  upstreamModel: string;
  provider: ProviderRoute;
  fallbacks: ModelRoute[];
  timeoutMs: number;
  firstByteTimeoutMs: number | null;
  createdAt: Date;
  prices(at: Date, serviceTier: string | null): PriceList | null;
  tariff(at: Date, query: TariffQuery): Tariff | null;
}

export interface ListedModel {
  name: string;
  providerName: string;
  createdAt: Date;
}

export interface Catalogue {
  /** Gives the same object for a model each time. */
  get(lookupName: string): ModelRoute | undefined;
  /** In the order of their lookup names. */
  list(): ListedModel[];
}

export interface Prompt {
  content: string;
  mode: PromptMode;
  template_id: string;
}

export interface RoutedVariant {
  name: string;
  weight: number;
  /** A lookup name. */
  model: string;
  override: ConfigOverride | null;
  options: VariantOptions | null;
  prompt: Prompt | null;
}

export interface RoutedTest extends TestTarget {
  id: string;
  trafficShare: number;
  unit: AssignmentUnit;
  streaming: StreamingPolicy;
  keepStateHours: number;
  frozen: boolean;
  variants: RoutedVariant[];
  kind: TestKind;
  /** Its `model` is a lookup name. */
  judge: Judge | null;
  keepSamplesDays: number;
}

export interface Rollout extends TestTarget {
  testId: string;
  keepStateHours: number;
  winner: RoutedVariant;
  control: RoutedVariant;
}

export interface Routing {
  promptsEnabled: boolean;
  /** Running and frozen live tests, in the order in which they get a call. */
  tests: RoutedTest[];
  /** Running shadow tests. Their dropped challengers are left out. */
  shadows: RoutedTest[];
  /** Newest first. */
  rollouts: Rollout[];
}

export interface OrganizationConfig extends Routing {
  hasBalance: boolean;
  /** Some test has asked for Responses turns to be kept, so an id in a call may be of one. */
  mayHaveKeptItems: boolean;
  blockedPhrases: string[];
  models: Catalogue;
  /** By template id. */
  publishedPrompts: Map<string, Prompt>;
  feedbackMetrics: Map<string, Pick<MetricDefinition, "kind" | "scope">>;
  /** Running and paused tests of both kinds, by id. */
  openTests: Map<string, RoutedTest>;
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
  /** The lookup names that it may ask for. Null for any. */
  models: string[] | null;
  config: OrganizationConfig;
}
