// What follows from the answer to a call in a live test: its check, and perhaps a judgment or a sample.
import type { Prompt, RoutedTest } from "@/lib/gateway/callers/config";
import type { CallRequest } from "@/lib/gateway/planning/call-request";
import type { Observed } from "./answers/observe";
import type { Graded } from "./pairs/pair-store";
import { promptedConversation } from "./prompted-conversation";
import type { SampleChooser } from "./samples/choose-samples";

export interface LiveCall {
  test: RoutedTest;
  variantName: string;
  unitDigest: string;
  /** For the judge. It is drawn before the call is sent. */
  drawn: boolean;
  /** The template that the control would get, with its slots filled. */
  prompt: () => Prompt | null;
}

/** The result of the answer's check alone, with nothing for the judge or the samples. Null if it was not checked. */
export function gradeCheck(
  variant_name: string,
  unit_digest: string,
  { row, isInvalid }: Observed,
): Graded | null {
  if (isInvalid === null) return null;
  const score = { variant_name, unit_digest, metric: "invalid_rate", c: 0, x: Number(isInvalid) };
  return { id: row.id, score };
}

/** Null if there is nothing to store. */
export function gradeLive(
  { test, variantName: variant_name, unitDigest: unit_digest, drawn, prompt }: LiveCall,
  request: CallRequest,
  observed: Observed,
  samples: SampleChooser,
): Graded | null {
  const { row } = observed;
  if (row.outcome === "client_aborted") return null;
  // A call that failed has no answer to judge, and counts in the error rate.
  const forJudge = drawn && row.success;
  const conversation = () => promptedConversation(request, prompt());
  const sample = samples.choose({
    test,
    variantName: variant_name,
    control: null,
    variant: observed,
    forJudge,
    conversation,
  });
  const checked = gradeCheck(variant_name, unit_digest, observed);
  if (!checked && !sample) return null;
  const pairs = [{ id: row.id, variant_name }];
  return {
    id: row.id,
    score: checked?.score ?? null,
    opening: forJudge ? { control_id: null, mirrored: false, unit: null, unit_digest, drawn, pairs } : null,
    ending: sample && { id: row.id, scores: {}, judgment: null, sample },
  };
}
