import type { Sql } from "@/lib/db/sql";
import { tryAgainShortly } from "@/lib/http/gateway-error";
import type { Caller } from "../callers/config";

/** Ten processes that lose the database together cannot overspend. */
const SHARE = 0.1;
/** Budget periods end without any row changing, so now and then all are read. */
const READ_ALL_EVERY = 60;

// Every balance, and the budgets that have changed since $1. A change can commit some seconds after its time.
const LEFT = `
  SELECT organization_id AS id, credit_balance_nanos - held_nanos AS left, now() AS at FROM splitlane.organization_billing
  UNION ALL
  SELECT k.id, k.budget_nanos - m.held_nanos - splitlane.spent_in_period(m, k.budget_period), now()
  FROM splitlane.key_meters m JOIN splitlane.keys k ON k.id = m.key_id
  WHERE m.changed_at > $1::timestamptz - interval '5 seconds' AND k.budget_nanos IS NOT NULL AND k.revoked_at IS NULL`;

const limitsOf = ({ orgId, keyId, hasBudget, config }: Caller) => [
  ...(hasBudget ? [keyId] : []),
  ...(config.hasBalance ? [orgId] : []),
];

/** Money that a call has taken from the allowance. */
export interface Share {
  /** Puts what the call really cost in place of what was taken. */
  settle(chargeNanos: number): void;
}

/** What this process may spend by itself, while the database does not know all that has been spent. */
export class Allowance {
  /** What was left at the last contact, by the id of a key with a budget or an organization with a balance. */
  private readonly left = new Map<string, number>();
  private taken = new Map<string, number>();
  private readAt = new Date(0);
  private reads = 0;

  constructor(private readonly sql: Sql) {}

  async read(isComplete: boolean): Promise<void> {
    const since = ++this.reads % READ_ALL_EVERY === 0 ? new Date(0) : this.readAt;
    const rows = await this.sql.query<{ id: string; left: number | null; at: Date }>(LEFT, [since]);
    for (const { id, left } of rows) this.note(id, left, isComplete);
    if (!isComplete) return;
    this.readAt = rows[0]?.at ?? this.readAt;
    this.taken = new Map();
  }

  /** `left` is null where there is no limit. A figure that is not complete is used only where nothing is known. */
  note(id: string, left: number | null, isComplete: boolean): void {
    if (!isComplete && this.left.has(id)) return;
    if (left === null) this.left.delete(id);
    else this.left.set(id, left);
  }

  knows(caller: Caller): boolean {
    return limitsOf(caller).every((id) => this.left.has(id));
  }

  /** Throws 503 if this would pass the allowance of the key or of its organization. */
  take(caller: Caller, nanos: number): Share {
    const { taken, left } = this;
    const ids = limitsOf(caller);
    if (ids.some((id) => (taken.get(id) ?? 0) + nanos > SHARE * (left.get(id) ?? 0)))
      throw tryAgainShortly(
        "The gateway has lost touch with its database, and has spent as much as it may on its own.",
      );
    const add = (amount: number) => ids.forEach((id) => taken.set(id, (taken.get(id) ?? 0) + amount));
    add(nanos);
    return { settle: (chargeNanos) => add(chargeNanos - nanos) };
  }
}
