import { costNanos } from "@/lib/billing/cost";
import type { StoredRequest } from "@/lib/requests/rows";
import { storable } from "@/lib/storable-text";
import type { Ticket } from "../admission";
import type { Caller } from "../config";
import type { Asked } from "../planning/asked";
import { estimateCharge } from "../planning/estimate";
import type { Plan } from "../planning/plan";
import type { TimedAnswer } from "../providers/send";
import type { Placement } from "../selection/select";

/** A `splitlane.settlement`. */
export interface Settlement {
  request_id: string;
  organization_id: string;
  key_id: string;
  charge_nanos: number;
  extra_tokens: number;
  minute_start: number;
}

/**
 * All that is written for one call, with times in milliseconds since 1970. The spool keeps it as JSON,
 * so its shape is a stored format.
 */
export interface Entry {
  row: Omit<StoredRequest, "created_at"> & { created_at: number };
  settlement: Settlement | null;
}

export interface FinishedCall {
  id: string;
  at: Date;
  caller: Caller;
  asked: Asked;
  placement: Placement | null;
  plan: Plan;
  ticket: Ticket | null;
  answer: TimedAnswer;
  playground: boolean;
}

/** The provider did work for these, so they are charged even without a cost. */
const wasServed = ({ outcome, started, reading }: TimedAnswer) =>
  outcome === "success" || outcome === "client_aborted" || started || reading.usage !== null;

function chargeFor({ at, asked, plan, answer }: FinishedCall) {
  const { model } = answer.attempt;
  const { usage, serviceTier } = answer.reading;
  if (asked.format.free) return { cost: answer.outcome === "success" ? 0 : null, estimate: null, tokens: 0 };
  const price = usage && model.prices(at, serviceTier)?.(usage.inputTokens);
  if (usage && price)
    return { cost: costNanos(usage, price), estimate: null, tokens: usage.inputTokens + usage.outputTokens };
  if (!wasServed(answer)) return { cost: null, estimate: null, tokens: 0 };
  const { nanos, tokens } = estimateCharge(asked, plan, model, answer.reading, at);
  return { cost: null, estimate: nanos, tokens };
}

const storableOrNull = (text: string | null | undefined) => (text ? storable(text) : null);

export function entryFor(call: FinishedCall): Entry {
  const { id, caller, asked, placement, plan, ticket, answer, playground } = call;
  const { outcome, reading, started, failure } = answer;
  const { usage } = reading;
  const result = placement?.kind === "test" && !playground ? placement : null;
  const { cost, estimate, tokens } = chargeFor(call);
  const finished = outcome === "success" && asked.format.entersTests;
  return {
    row: {
      organization_id: caller.orgId,
      id,
      created_at: call.at.getTime(),
      key_id: caller.keyId,
      user_id: caller.userId,
      team_id: caller.teamId,
      test_id: result?.testId ?? null,
      variant_name: result?.variant.name ?? null,
      unit: storableOrNull(result?.unit?.id),
      unit_digest: result?.unit?.digest ?? null,
      rollout_id: placement?.kind === "rollout" && !playground ? placement.testId : null,
      end_user: storableOrNull(asked.endUser),
      endpoint: `/v1${asked.format.path}`,
      requested_model: storable(asked.model, 510),
      served_model: answer.attempt.model.name,
      outcome,
      // A caller who gave up before anything came has met a failure, or a model that hangs would look perfect.
      success: outcome === "success" || (outcome === "client_aborted" && started),
      status_code: outcome === "success" || started ? 200 : (failure?.status ?? null),
      streamed: asked.stream,
      fallback: answer.attempt !== plan.first,
      playground,
      latency_ms: answer.latencyMs,
      ttft_ms: answer.ttftMs,
      cost_nanos: cost,
      estimate_nanos: estimate,
      input_tokens: usage?.inputTokens ?? null,
      output_tokens: usage?.outputTokens ?? null,
      cache_read_tokens: usage?.cacheReadTokens ?? null,
      cache_write_tokens: usage?.cacheWriteTokens ?? null,
      finish_reason: storableOrNull(reading.finishReason),
      incomplete: finished ? reading.cutShort || !reading.answered : null,
      provider_response_id: storableOrNull(reading.id),
    },
    settlement: ticket && {
      request_id: id,
      organization_id: caller.orgId,
      key_id: caller.keyId,
      charge_nanos: cost ?? estimate ?? 0,
      extra_tokens: tokens - ticket.tokens,
      minute_start: ticket.minuteStart,
    },
  };
}
