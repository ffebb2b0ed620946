import type { ExclusionReason } from "@/lib/stored-tests/exclusion-reasons";
import { matches } from "@/lib/stored-tests/matching";
import type { AssignmentUnit } from "@/lib/stored-tests/schema";
import type { RoutedTest, RoutedVariant, Routing } from "../callers/config";
import { assign } from "./assign";

export interface Candidate {
  /** A lookup name. */
  model: string;
  stream: boolean;
  /** Null where the call carries no id of that kind. */
  identities: Record<AssignmentUnit, string | null> & { request: string };
  /** Why a variant could not serve this call, or null if it could. */
  obstacle(variant: RoutedVariant, control: RoutedVariant): ExclusionReason | null;
}

/** `unit` is null for an unkeyed call. */
export type Placement =
  | {
      kind: "test";
      testId: string;
      variant: RoutedVariant;
      control: RoutedVariant;
      unit: { id: string; digest: string } | null;
    }
  | { kind: "rollout"; testId: string; variant: RoutedVariant; control: RoutedVariant };

export interface Exclusion {
  testId: string;
  reason: ExclusionReason;
  variantName: string | null;
}

export type Selection =
  | { outcome: "refused"; exclusion: Exclusion }
  /** Under a frozen test, only if the unit has a result already. That takes a read, which is left to the caller. */
  | { outcome: "entered"; placement: Placement & { kind: "test" }; frozen: boolean }
  | { outcome: "outside"; exclusion: Exclusion | null };

const OUTSIDE: Selection = { outcome: "outside", exclusion: null };

function selectIn(test: RoutedTest, control: RoutedVariant, call: Candidate): Selection {
  const testId = test.id;
  if (call.stream && test.streaming === "refuse") {
    return { outcome: "refused", exclusion: { testId, reason: "stream_refused", variantName: null } };
  }
  // Asked of every variant before the draw: otherwise one would get only the calls that are easy for it.
  for (const variant of test.variants) {
    const reason = call.obstacle(variant, control);
    if (reason) return { outcome: "outside", exclusion: { testId, reason, variantName: variant.name } };
  }
  const id = call.identities[test.unit];
  const { enters, variant, digest } = assign(test, id ?? call.identities.request);
  if (!enters) return OUTSIDE;
  const unit = id === null ? null : { id, digest };
  return {
    outcome: "entered",
    placement: { kind: "test", testId, variant, control, unit },
    frozen: test.frozen,
  };
}

/** The first test that matches takes the call or leaves it. No other test sees it. */
export function select(routing: Routing, call: Candidate): Selection {
  const test = routing.promptsEnabled ? routing.tests.find((each) => matches(each, call)) : undefined;
  const control = test?.variants[0];
  return test && control ? selectIn(test, control, call) : OUTSIDE;
}

/** For a call that is in no test: the newest rollout of its model, if the winner can serve it. */
export function selectRollout(routing: Routing, call: Candidate): Placement | null {
  const rollout = routing.promptsEnabled ? routing.rollouts.find((each) => matches(each, call)) : undefined;
  if (!rollout || call.obstacle(rollout.winner, rollout.control)) return null;
  return { kind: "rollout", testId: rollout.testId, variant: rollout.winner, control: rollout.control };
}
