import { CallRow } from "@/lib/call-rows/columns";
import { firstIdAt } from "@/lib/call-rows/ids";
import type { Purpose } from "@/lib/call-rows/schema";
import { Conditions } from "@/lib/db/conditions";
import { countOf } from "@/lib/db/page-total";
import type { Scope } from "@/lib/services/services";
import type { UsageFilter } from "@/lib/totals/schema";
import type { Window } from "@/lib/totals/window";
import { Id, type Paging } from "@/lib/values/fields";
import { toDollars } from "@/lib/values/money";
import { storable } from "@/lib/values/storable-text";
import { mainFailure } from "./attempts";
import type { RequestRow } from "./schema";

/** A row of splitlane.requests, as it is read. */
export type StoredRequest = Omit<CallRow, "created_at"> & { created_at: Date };

export type RowFilter = Partial<UsageFilter> & {
  window: Pick<Window, "from" | "to">;
  success?: boolean;
  search?: string;
  purposes?: readonly Purpose[] | undefined;
  /** SQL for the rows to choose from, in place of the table. */
  source?: string;
};

/** The fields of a row in the API that are not stored as they are shown. */
export function derivedFields(row: StoredRequest) {
  return {
    unkeyed: row.variant_name !== null && row.unit_digest === null,
    failure: mainFailure(row),
    first_model: row.fallback ? (row.attempts?.[0]?.model ?? null) : null,
    playground: row.purpose === "playground",
    cost: toDollars(row.cost_nanos),
    estimated_cost: toDollars(row.estimate_nanos),
    total_tokens:
      row.input_tokens === null || row.output_tokens === null ? null : row.input_tokens + row.output_tokens,
    created_at: row.created_at.toISOString(),
  };
}

export function presentRequest(stored: StoredRequest): RequestRow {
  const { cost_nanos, estimate_nanos, attempts, features, ...row } = stored;
  return { ...row, ...derivedFields(stored) };
}

/**
 * For a condition that no index answers. If the planner expected few matches it would read a whole period and sort them,
 * so this hides the estimate from it. It then reads the newest rows first, and stops when the page is full.
 */
const unindexed = (condition: string) => `coalesce(${condition}, false)`;

/** `rows` is the SQL from FROM to the end of WHERE. `$1` is the organization, and `$2` and `$3` bound the ids. */
function matching(orgId: string, filter: RowFilter): { rows: string; where: Conditions } {
  const where = new Conditions()
    .and("organization_id = ?", orgId)
    .and("id >= ?", firstIdAt(filter.window.from))
    .and("id < ?", firstIdAt(filter.window.to))
    .and(unindexed("lower(served_model) = lower(?)"), filter.model)
    .and(unindexed("key_id = ?"), filter.key_id)
    .and(unindexed("team_id = ?"), filter.team_id)
    .and("test_id = ?", filter.test_id)
    .and(unindexed("variant_name = ?"), filter.variant)
    .and(unindexed("purpose = ANY (?::splitlane.purpose[])"), filter.purposes)
    .and("success = ?", filter.success);
  const { search, source = "splitlane.requests" } = filter;
  const from = search
    ? `splitlane.search_calls($1, ${where.param(Id.safeParse(search).data ?? null)}, ${where.param(storable(search))}, $2, $3)`
    : source;
  return { rows: `FROM ${from} r WHERE ${where}`, where };
}

export function countRows(org: Scope, filter: RowFilter): Promise<number> {
  const { rows, where } = matching(org.id, filter);
  return countOf(org.services.sql, rows, where.values);
}

/** Newest first. A `limit` of no more than there are lets the scan stop at the last match. */
export async function listRequestRows(
  org: Scope,
  filter: RowFilter,
  { limit, offset }: Paging,
): Promise<RequestRow[]> {
  const { rows, where } = matching(org.id, filter);
  const stored = await org.services.sql.query<StoredRequest>(
    `SELECT * ${rows} ORDER BY id DESC
     LIMIT ${where.param(limit)} OFFSET ${where.param(offset)}`,
    where.values,
  );
  return stored.map(presentRequest);
}
