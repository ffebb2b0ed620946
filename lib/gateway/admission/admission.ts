import {
  argumentsOf,
  arraysOf,
  bigint,
  nullable,
  parametersOf,
  type RowOf,
  time,
  uuid,
} from "@/lib/db/columns";
import { isLockTimeout } from "@/lib/db/errors";
import { OrganizationBatcher } from "@/lib/db/organization-batcher";
import type { Sql } from "@/lib/db/sql";
import { GatewayError, unavailable } from "@/lib/http/gateway-error";
import { type Clock, msAfter } from "@/lib/system/clock";
import { plainDollars } from "@/lib/values/money";
import type { Caller } from "../callers/config";
import type { Reservation } from "../planning/estimate";

/** A hold that is not renewed for this long was left by a crash. */
const HOLD_MS = 30_000;

const ADMISSION_COLUMNS = {
  request_id: uuid,
  organization_id: uuid,
  key_id: uuid,
  hold_nanos: nullable(bigint),
  tokens: bigint,
};
type AdmissionRow = RowOf<typeof ADMISSION_COLUMNS>;

/** Fills the `{{…}}` in admit_calls.sql. */
export const ADMISSION_SQL = { admission_parameters: parametersOf(ADMISSION_COLUMNS) };

const ADMIT = `SELECT * FROM splitlane.admit_calls(${argumentsOf({ ...ADMISSION_COLUMNS, holds_expire_at: time })})`;

interface Decision {
  call_id: string;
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

const RENEW = `
  UPDATE splitlane.holds SET expires_at = $2
  WHERE request_id = ANY (ARRAY(SELECT request_id FROM splitlane.holds WHERE request_id = ANY ($1) FOR UPDATE SKIP LOCKED))`;

/** Rate limits and holds, decided by the database so that they hold across processes. */
export class Admission {
  private readonly liveHolds = new Set<string>();

  private readonly batcher = new OrganizationBatcher(async (calls: AdmissionRow[]) => {
    const rows = await this.sql.query<Decision>(ADMIT, [
      ...arraysOf(ADMISSION_COLUMNS, calls),
      this.expiry(),
    ]);
    const decisions = new Map(rows.map((row) => [row.call_id, row]));
    return calls.map(({ request_id }) => decisions.get(request_id));
  });

  constructor(
    private readonly sql: Sql,
    private readonly clock: Clock,
  ) {}

  private expiry(): Date {
    return msAfter(this.clock.now(), HOLD_MS);
  }

  async admit(requestId: string, caller: Caller, reservation: Reservation): Promise<Ticket> {
    const holds = (caller.config.hasBalance || caller.hasBudget) && reservation.holdNanos > 0;
    const decision = await this.batcher
      .submit(caller.orgId, {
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

  /** Keeps the holds of this process's open calls from expiring. */
  async renewHolds(): Promise<void> {
    if (this.liveHolds.size > 0) await this.sql.query(RENEW, [[...this.liveHolds], this.expiry()]);
  }

  /** Releases the holds that nobody has renewed. Those of an organization whose account is locked wait for next time. */
  async releaseExpiredHolds(): Promise<void> {
    const now = this.clock.now();
    const owners = await this.sql.query<{ id: string }>(
      "SELECT DISTINCT organization_id AS id FROM splitlane.holds WHERE expires_at < $1",
      [now],
    );
    for (const { id } of owners) {
      await this.sql
        .query(releaseWhere("organization_id = $1 AND expires_at < $2"), [id, now])
        .catch((error: unknown) => {
          if (!isLockTimeout(error)) throw error;
        });
    }
  }
}
