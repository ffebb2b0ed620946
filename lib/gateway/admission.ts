import { plainDollars } from "@/lib/billing/money";
import { binaryRows } from "@/lib/db/binary-rows";
import type { Sql } from "@/lib/db/sql";
import { Batcher } from "./batcher";
import type { Caller } from "./config";
import { GatewayError, unavailable } from "./gateway-error";
import type { Reservation } from "./planning/estimate";

/** A hold that is not renewed for this long was left by a crash. */
const HOLD_SECONDS = 30;

/** A `splitlane.admission`. */
interface Asking {
  request_id: string;
  organization_id: string;
  key_id: string;
  hold_nanos: number | null;
  tokens: number;
}

const admissionRows = binaryRows<Asking>({
  request_id: "uuid",
  organization_id: "uuid",
  key_id: "uuid",
  hold_nanos: "bigint",
  tokens: "bigint",
});

interface Decision {
  request_id: string;
  refusal: "rpm" | "tpm" | "budget" | "credits" | null;
  minute_start_ms: number;
  retry_seconds: number;
}

/** What an admitted call has reserved, to be settled with its row. */
export interface Ticket {
  tokens: number;
  minuteStart: number;
}

export const isMetered = (caller: Caller): boolean =>
  caller.config.hasBalance || caller.hasBudget || caller.hasRateLimit;

function refusalFor({ refusal, retry_seconds }: Decision, { holdNanos, tokens }: Reservation): GatewayError {
  const headers = { "retry-after": String(Math.max(1, retry_seconds)) };
  if (refusal === "rpm")
    return new GatewayError("rate_limit_exceeded", "This key has used its requests for the minute", {
      headers,
    });
  if (refusal === "tpm") {
    const message = `This call needs up to ${tokens} tokens, which is more than this key has left for the minute`;
    return new GatewayError("tpm_limit_exceeded", message, { headers });
  }
  const account = refusal === "budget" ? "this key's budget" : "the organization's credit balance";
  return new GatewayError(
    "insufficient_credits",
    `This call could cost $${plainDollars(holdNanos)}, which is more than is left of ${account}`,
  );
}

const releaseWhere = (condition: string) => `
  SELECT splitlane.settle_calls(ARRAY(
    SELECT ROW(request_id, organization_id, key_id, 0, 0, NULL)::splitlane.settlement FROM splitlane.holds WHERE ${condition}
  ))`;

/** Rate limits and holds, decided by the database so that they hold across processes. */
export class Admission {
  private readonly liveHolds = new Set<string>();

  private readonly batcher = new Batcher(async (calls: Asking[]) => {
    const rows = await this.sql.query<Decision>("SELECT * FROM splitlane.admit_calls($1, $2)", [
      admissionRows(calls),
      HOLD_SECONDS,
    ]);
    const decisions = new Map(rows.map((row) => [row.request_id, row]));
    return calls.map(({ request_id }) => decisions.get(request_id));
  });

  constructor(private readonly sql: Sql) {}

  async admit(requestId: string, caller: Caller, reservation: Reservation): Promise<Ticket> {
    const holds = (caller.config.hasBalance || caller.hasBudget) && reservation.holdNanos > 0;
    const decision = await this.batcher
      .submit({
        request_id: requestId,
        organization_id: caller.orgId,
        key_id: caller.keyId,
        hold_nanos: holds ? reservation.holdNanos : null,
        tokens: reservation.tokens,
      })
      .catch(unavailable);
    if (!decision) throw new Error("A call was neither admitted nor refused");
    if (decision.refusal) throw refusalFor(decision, reservation);
    if (holds) this.liveHolds.add(requestId);
    return { tokens: reservation.tokens, minuteStart: decision.minute_start_ms };
  }

  /** The call is over, so its hold is no longer renewed. */
  forget(requestId: string): void {
    this.liveHolds.delete(requestId);
  }

  /** For a call that was admitted and then never sent. */
  async release(requestId: string): Promise<void> {
    await this.sql.query(releaseWhere("request_id = $1"), [requestId]).catch(unavailable);
  }

  /** Renews this process's holds, and releases those that nobody has renewed. */
  async tend(): Promise<void> {
    if (this.liveHolds.size > 0) {
      await this.sql.query(
        `UPDATE splitlane.holds SET expires_at = now() + make_interval(secs => $2)
         WHERE request_id IN (SELECT request_id FROM splitlane.holds WHERE request_id = ANY ($1) FOR UPDATE SKIP LOCKED)`,
        [[...this.liveHolds], HOLD_SECONDS],
      );
    }
    await this.sql.query(releaseWhere("expires_at < now()"));
  }
}
