import { binaryRows } from "@/lib/db/binary-rows";
import type { Sql } from "@/lib/db/sql";
import type { Entry, Settlement } from "./entry";

const requestRows = binaryRows<Entry["row"]>({
  organization_id: "uuid",
  id: "uuid",
  created_at: "timestamptz",
  cost_nanos: "bigint",
  estimate_nanos: "bigint",
  key_id: "uuid",
  user_id: "uuid",
  team_id: "uuid",
  test_id: "uuid",
  rollout_id: "uuid",
  unit_digest: "uuid",
  outcome: "text",
  status_code: "int",
  latency_ms: "int",
  ttft_ms: "int",
  input_tokens: "int",
  output_tokens: "int",
  cache_read_tokens: "int",
  cache_write_tokens: "int",
  success: "boolean",
  streamed: "boolean",
  fallback: "boolean",
  playground: "boolean",
  incomplete: "boolean",
  endpoint: "text",
  requested_model: "text",
  served_model: "text",
  variant_name: "text",
  unit: "text",
  end_user: "text",
  finish_reason: "text",
  provider_response_id: "text",
});

const settlementRows = binaryRows<Settlement>({
  request_id: "uuid",
  organization_id: "uuid",
  key_id: "uuid",
  charge_nanos: "bigint",
  extra_tokens: "bigint",
  minute_start: "timestamptz",
});

/** One statement, which is safe to repeat. */
export async function writeEntries(sql: Sql, entries: Entry[]): Promise<void> {
  const settlements = entries.map(({ settlement }) => settlement).filter((each) => each !== null);
  await sql.query("SELECT splitlane.record_calls($1, $2)", [
    requestRows(entries.map(({ row }) => row)),
    settlements.length > 0 ? settlementRows(settlements) : null,
  ]);
}
