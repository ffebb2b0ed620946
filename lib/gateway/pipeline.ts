import { GatewayError } from "@/lib/http/gateway-error";
import { EXCLUSION_REASONS } from "@/lib/stored-tests/exclusion-reasons";
import { log } from "@/lib/system/log";
import { Admission, isMetered, type Ticket } from "./admission/admission";
import { applyGuardrail } from "./admission/guardrail";
import type { Call, CallEnded, CallObserver } from "./call";
import { KeptTurns } from "./kept-turns/kept-turns";
import type { Attempt } from "./planning/attempt";
import { reservationFor } from "./planning/estimate";
import { execute, type Outbound } from "./providers/execute";
import type { ReplySink } from "./providers/reply-sink";
import { describeCall } from "./recording/describe-call";
import { ExclusionCounter } from "./recording/exclusions";
import { Recorder } from "./recording/recorder";
import { callerLeft } from "./refusals/named-refusal";
import { routeHeaders } from "./reply";

export interface PipelineParts {
  outbound: Outbound;
  admission: Admission;
  recorder: Recorder;
  exclusions: ExclusionCounter;
  keptTurns: KeptTurns;
  observers: CallObserver[];
}

/** The guardrail, the rate limits and the hold. A refusal writes no result, but its test counts it. */
async function admit(
  { admission, exclusions }: PipelineParts,
  { purpose, caller, placement, plan }: Call,
): Promise<Ticket | null> {
  try {
    const { blockedPhrases } = caller.config;
    if (blockedPhrases.length > 0) await applyGuardrail(blockedPhrases, plan.request);
    return isMetered(caller) ? await admission.admit(plan.request.id, caller, reservationFor(plan)) : null;
  } catch (error) {
    const reason = error instanceof GatewayError && EXCLUSION_REASONS.find((each) => each === error.code);
    if (reason && placement?.kind === "test" && purpose === "traffic") {
      await exclusions.count(caller.orgId, {
        testId: placement.testId,
        reason,
        field: null,
        variantName: placement.variant.name,
        drawnVariant: placement.variant.name,
        unitDigest: placement.unit?.digest ?? null,
        rollout: false,
      });
    }
    throw error;
  }
}

function announce(observers: CallObserver[], ended: CallEnded): void {
  for (const observe of observers) {
    try {
      observe(ended);
    } catch (err) {
      log.error({ err, requestId: ended.row.id }, "An observer of calls failed");
    }
  }
}

/**
 * Everything after selection. `sink` is null if nobody waits for a stream. The row is on disk before
 * this returns, and so before the caller gets its reply or the end of its stream.
 */
export async function serve(parts: PipelineParts, call: Call, sink: ReplySink | null): Promise<CallEnded> {
  return send(parts, call, await admit(parts, call), sink);
}

/** The same for a call that has been admitted. */
export async function send(
  { outbound, admission, recorder, keptTurns, observers }: PipelineParts,
  call: Call,
  ticket: Ticket | null,
  sink: ReplySink | null,
): Promise<CallEnded> {
  try {
    if (sink?.left) throw callerLeft();
    const streamHeaders = (attempt: Attempt) => routeHeaders(attempt, call);
    const execution = await execute(outbound, call.plan, sink && { sink, streamHeaders });
    const entry = describeCall(call, execution, ticket);
    const keeping = execution.last.attempt.isKept && keptTurns.keep(call, execution.last);
    // An estimate of the charge may have read the body again.
    call.plan.request.keepOnlyBytes();
    const kept = await recorder.record(entry);
    if (ticket) admission.finish(ticket, entry, kept === "spooled");
    if (keeping) await keeping;

    const ended = { call, execution, row: entry.row };
    announce(observers, ended);
    return ended;
  } catch (error) {
    if (ticket) await admission.cancel(ticket);
    throw error;
  }
}
