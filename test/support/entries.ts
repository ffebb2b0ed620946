import { randomUUID } from "node:crypto";
import { requestIdAt } from "@/lib/call-rows/ids";
import { ENTRY_FORMAT, readEntry } from "@/lib/gateway/recording/entry";

/** What the gateway would write for a plain, successful call. `fields` changes its row. */
export function entryOf(organization_id, fields = {}, settlement = null) {
  const at = new Date(fields.created_at ?? Date.now());
  const row = {
    organization_id,
    id: requestIdAt(at),
    created_at: at.getTime(),
    purpose: "traffic",
    key_id: randomUUID(),
    user_id: organization_id,
    endpoint: "/v1/chat/completions",
    requested_model: "large",
    served_model: "large",
    outcome: "success",
    success: true,
    streamed: false,
    fallback: false,
    ...fields,
  };
  return readEntry({ format: ENTRY_FORMAT, row, settlement });
}

/** An organization with an owner of the same id, and a balance in nano-dollars. */
export async function insertOrganization(sql, balanceNanos = null) {
  const id = randomUUID();
  await sql.query("INSERT INTO splitlane.users (id, email) VALUES ($1, 'owner@example.test')", [id]);
  await sql.query("INSERT INTO splitlane.organizations (id, name) VALUES ($1, 'Shop')", [id]);
  await sql.query(
    "INSERT INTO splitlane.organization_billing (organization_id, owner_user_id, credit_balance_nanos) VALUES ($1, $1, $2)",
    [id, balanceNanos],
  );
  return id;
}
