import { DatabaseAway } from "@/lib/db/breaker";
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
import { OrganizationBatcher } from "@/lib/db/organization-batcher";
import { GatewayError, unavailable } from "@/lib/http/gateway-error";
import type { Clock } from "@/lib/system/clock";
import type { Caller } from "../callers/config";
import { DatabaseLink } from "../outage/database-link";
import type { Reservation } from "../planning/estimate";
import type { Entry } from "../recording/entry";
import { Allowance, type Share } from "./allowance";
import { Holds } from "./holds";
import { type LocalMinute, LocalMinutes } from "./local-minutes";
import { type Limit, limitReached, neverFits } from "./refusals";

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
  refusal: Limit | null;
  minute_start_ms: number;
  retry_seconds: number;
  credit_left: number | null;
  budget_left: number | null;
}

/** What an admitted call has reserved, to be settled with its row. */
export interface Ticket {
  requestId: string;
  tokens: number;
  /** The minute in which the database counted the call. Null if it was admitted without the database. */
  minuteStart: number | null;
  localMinute: LocalMinute | null;
  share: Share | null;
}

export const isMetered = (caller: Caller): boolean =>
  caller.config.hasBalance || caller.hasBudget || caller.rpm !== null || caller.tpm !== null;

/** Rate limits and holds. The database decides, so that they hold across processes. In an outage this process does. */
export class Admission {
  readonly holds: Holds;
  readonly allowance: Allowance;
  private readonly localMinutes: LocalMinutes;

  private readonly batcher = new OrganizationBatcher(async (calls: AdmissionRow[]) => {
    const values = [...arraysOf(ADMISSION_COLUMNS, calls), this.holds.expiry()];
    const decisions = new Map(
      (await this.link.sql.query<Decision>(ADMIT, values)).map((row) => [row.call_id, row]),
    );
    this.noteWhatIsLeft(calls, decisions);
    return calls.map(({ request_id }) => decisions.get(request_id));
  });

  constructor(
    private readonly link: DatabaseLink,
    clock: Clock,
  ) {
    this.holds = new Holds(link.sql, clock);
    this.allowance = new Allowance(link.sql);
    this.localMinutes = new LocalMinutes(clock);
  }

  async admit(requestId: string, caller: Caller, reservation: Reservation): Promise<Ticket> {
    const { orgId, keyId, tpm } = caller;
    const { tokens, holdNanos: nanos } = reservation;
    if (tpm !== null && tokens > tpm) throw neverFits(tokens, tpm);
    const needsHold = (caller.config.hasBalance || caller.hasBudget) && nanos > 0;
    const takeShare = () => (needsHold ? this.allowance.take(caller, nanos) : null);

    // A limit that is newer than the outage has no allowance yet, and the database's answer gives it one.
    const share = this.link.state !== "connected" && this.allowance.knows(caller) ? takeShare() : null;
    const ticket: Ticket = { requestId, tokens, minuteStart: null, localMinute: null, share };
    try {
      const row = {
        request_id: requestId,
        organization_id: orgId,
        key_id: keyId,
        hold_nanos: needsHold ? nanos : null,
        tokens,
      };
      const decision = await this.batcher.submit(orgId, row);
      if (!decision) throw new Error("A call was neither admitted nor refused");
      if (decision.refusal) throw limitReached(decision.refusal, reservation, decision.retry_seconds);
      ticket.minuteStart = decision.minute_start_ms;
    } catch (error) {
      // Whatever was taken goes back, and is taken again only if this process admits the call by itself.
      share?.settle(0);
      if (error instanceof GatewayError) throw error;
      if (!(error instanceof DatabaseAway && this.link.mayServeCutOff)) unavailable(error);
      this.admitAlone(ticket, takeShare(), caller, reservation);
    }
    if (needsHold) this.holds.keep({ requestId, orgId, keyId, nanos });
    return ticket;
  }

  /** The call's entry has been committed or spooled. */
  finish(
    { requestId, minuteStart, localMinute, share }: Ticket,
    { settlement }: Entry,
    isSpooled: boolean,
  ): void {
    share?.settle(settlement?.charge_nanos ?? 0);
    if (localMinute) localMinute.tokens += settlement?.extra_tokens ?? 0;
    if (isSpooled && minuteStart !== null) this.holds.keepUntilReplayed(requestId);
    else this.holds.forget(requestId);
  }

  /** For a call that was admitted and then never sent. */
  cancel({ requestId, share }: Ticket): Promise<void> {
    share?.settle(0);
    return this.holds.release(requestId);
  }

  private admitAlone(ticket: Ticket, share: Share | null, caller: Caller, reservation: Reservation): void {
    try {
      ticket.localMinute = this.localMinutes.count(caller, reservation);
      ticket.share = share;
    } catch (error) {
      share?.settle(0);
      throw error;
    }
  }

  /** The decisions are in the order in which they were made, so the last for each key and account stays. */
  private noteWhatIsLeft(calls: AdmissionRow[], decisions: Map<string, Decision>): void {
    const isComplete = this.link.state === "connected";
    const byId = new Map(calls.map((call) => [call.request_id, call]));
    for (const { call_id, credit_left, budget_left } of decisions.values()) {
      const call = byId.get(call_id);
      if (!call) continue;
      this.allowance.note(call.organization_id, credit_left, isComplete);
      this.allowance.note(call.key_id, budget_left, isComplete);
    }
  }
}
