import type { Dispatcher } from "undici";
import { EXCLUSION_REASONS } from "@/lib/ab-tests/reports";
import { log } from "@/lib/log";
import { type Admission, isMetered, type Ticket } from "./admission";
import type { Caller } from "./config";
import { GatewayError, invalidRequest } from "./gateway-error";
import type { Placed } from "./placer";
import type { Asked } from "./planning/asked";
import { reservationFor } from "./planning/estimate";
import { applyGuardrail } from "./planning/guardrail";
import type { CallerLine } from "./providers/caller-line";
import { send, type Sending } from "./providers/send";
import { type Entry, entryFor } from "./recording/entry";
import type { CountExclusion } from "./recording/exclusions";
import type { Recorder } from "./recording/recorder";
import { type Reply, replyFor, routeHeaders } from "./reply";

export interface Services {
  agent: Dispatcher;
  admission: Admission;
  recorder: Recorder;
  countExclusion: CountExclusion;
}

/** A call that has been authenticated, read and placed. */
export interface PlacedCall extends Placed {
  id: string;
  at: Date;
  caller: Caller;
  asked: Asked;
  line: CallerLine;
  passed: Sending["passed"];
  playground: boolean;
}

/** The guardrail, the rate limits and the hold. A refusal writes no result, but its test counts it. */
async function admit({ admission, countExclusion }: Services, call: PlacedCall): Promise<Ticket | null> {
  const { id, at, caller, asked, plan, placement } = call;
  try {
    applyGuardrail(caller.config.blockedPhrases, asked);
    return isMetered(caller) ? await admission.admit(id, caller, reservationFor(asked, plan, at)) : null;
  } catch (error) {
    const reason = error instanceof GatewayError && EXCLUSION_REASONS.find((each) => each === error.code);
    if (reason && placement?.kind === "test" && !call.playground) {
      await countExclusion(caller.orgId, {
        testId: placement.testId,
        reason,
        variantName: placement.variant.name,
      });
    }
    throw error;
  }
}

/** Everything after selection. The row is on disk before this returns the reply, or a stream's end. */
export async function serve(
  services: Services,
  call: PlacedCall,
): Promise<{ reply: Reply; row: Entry["row"] }> {
  const { agent, admission, recorder } = services;
  const { id, at, caller, asked, line, passed, placement, plan, playground } = call;

  const ticket = await admit(services, call);
  try {
    if (line.left) {
      if (ticket) await admission.release(id);
      throw invalidRequest("The caller left before the call was sent");
    }
    const answer = await send(
      { agent, asked, line, passed, streamHeaders: (attempt) => routeHeaders(attempt, placement) },
      plan,
    );
    const finished = { id, at, caller, asked, placement, plan, ticket, answer, playground };
    const entry = entryFor(finished);
    await recorder.record(entry);

    const { outcome, status_code: status, served_model: model, latency_ms: latencyMs } = entry.row;
    log[answer.failure ? "warn" : "debug"](
      { requestId: id, model, outcome, status, latencyMs },
      "A call ended",
    );
    return { reply: replyFor(finished, entry.row), row: entry.row };
  } finally {
    admission.forget(id);
  }
}
