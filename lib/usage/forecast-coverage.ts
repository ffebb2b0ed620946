import type { Coverage, CoverageReason } from "@/lib/analysis/schema";
import { shareEntered } from "@/lib/analysis/verdict/coverage";
import { obstacleFor } from "@/lib/catalog/obstacles";
import type { ProfileFinder } from "@/lib/catalog/profiles";
import { type Feature, storedFeatures } from "@/lib/formats/features";
import { outsideEffect } from "@/lib/catalog/outside-effect";
import { MAX_NAMED_FIELDS, shownField } from "@/lib/stored-tests/exclusion-reasons";
import type { AbTest, Variant } from "@/lib/stored-tests/schema";

/** Recent calls that are alike in all that decides whether they can enter a test. */
export interface CallKind {
  endpoint: string;
  requested_model: string;
  /** Null for a call from before features were recorded. */
  features: string | null;
  streamed: boolean;
  template_id?: string | null;
  calls: number;
}

export interface PlannedTest extends Pick<AbTest, "kind" | "streaming" | "keep_state_hours"> {
  variants: Pick<Variant, "name" | "model" | "options" | "prompt_template_id">[];
}

/** With kept state, the gateway puts the earlier turns in place of these before it asks any variant. */
const REFERENCES: Feature[] = ["provider:previous_response_id", "provider:item_reference"];

/** Asks what the gateway would, in the same order. `asked` are the variants that must be able to serve the calls. */
function keptOutBy(
  kind: CallKind,
  test: PlannedTest,
  asked: PlannedTest["variants"],
  profileOf: ProfileFinder,
): CoverageReason | null {
  const { calls } = kind;
  const isShadow = test.kind === "shadow";
  if (!isShadow && kind.streamed && test.streaming === "refuse")
    return { reason: "stream_refused", field: "stream", variant: null, calls };

  // A copy asks its provider to store nothing.
  const features = storedFeatures(kind.features).filter((each) => !(isShadow && each === "stored:store"));
  const effect = isShadow && outsideEffect({ features });
  if (effect) return { ...effect, field: shownField(effect.field), variant: null, calls };

  const keeps = !isShadow && test.keep_state_hours > 0;
  // A turn that its caller asks not to store is not kept.
  const keepsState = keeps && features.includes("stored:store");
  const call = {
    path: kind.endpoint.slice("/v1".length),
    features: features.filter((each) => !(keeps && REFERENCES.includes(each))),
  };
  const requested = profileOf(kind.requested_model);
  const home = requested ?? profileOf(test.variants[0]?.model ?? "");
  for (const { name, model: modelName, options, prompt_template_id } of asked) {
    if (prompt_template_id && kind.template_id && kind.template_id !== prompt_template_id)
      return { reason: "other_template", field: "nrouter_prompt_template_id", variant: name, calls };
    const model = profileOf(modelName);
    if (!model || !home) continue;
    const setsEffort = options?.reasoning_effort !== undefined;
    const obstacle = obstacleFor(call, { model, home, moved: model !== requested, keepsState, setsEffort });
    if (obstacle) return { ...obstacle, field: shownField(obstacle.field), variant: name, calls };
  }
  return null;
}

function coverageWith(kinds: CallKind[], obstacleTo: (kind: CallKind) => CoverageReason | null): Coverage {
  let entering = 0;
  const leftOut: CoverageReason[] = [];
  for (const kind of kinds) {
    if (kind.features === null) continue;
    const reason = obstacleTo(kind);
    if (reason) leftOut.push(reason);
    else entering += kind.calls;
  }
  const largestFirst = shareEntered(entering, leftOut).reasons;
  return shareEntered(
    entering,
    largestFirst.map((reason, index) => (index < MAX_NAMED_FIELDS ? reason : { ...reason, field: null })),
  );
}

/** The names that a forecast looks up. */
export const modelsInForecast = (
  kinds: CallKind[],
  { variants }: Pick<PlannedTest, "variants">,
): string[] => [
  ...kinds.map(({ requested_model }) => requested_model),
  ...variants.map(({ model }) => model),
];

/**
 * The coverage that a test would have had of these calls. It passes over a variant whose model is not in the
 * catalogue, and calls whose features are unknown. Each challenger of a shadow test has its own, and this is the lowest.
 */
export function forecastCoverage(kinds: CallKind[], test: PlannedTest, profileOf: ProfileFinder): Coverage {
  const coverageFor = (asked: PlannedTest["variants"]) =>
    coverageWith(kinds, (kind) => keptOutBy(kind, test, asked, profileOf));
  if (test.kind !== "shadow") return coverageFor(test.variants);
  const ofChallengers = test.variants.slice(1).map((challenger) => coverageFor([challenger]));
  return ofChallengers.sort((one, other) => (one.share ?? 1) - (other.share ?? 1))[0] ?? coverageFor([]);
}
