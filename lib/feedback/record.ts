import type { Sql } from "@/lib/db/sql";
import type { Caller } from "@/lib/gateway/callers/config";
import { GatewayError, unavailable } from "@/lib/http/gateway-error";
import { type CheckedItem, readItems } from "./read-items";
import type { FeedbackReply } from "./schema";
import { findSubjects, type Subject } from "./subjects";

// In the items' order, since a later value replaces an earlier one.
const QUEUE = `
  INSERT INTO splitlane.pending_feedback (organization_id, created_at, subject_id, metric, value, test_id, variant_name, unit_digest)
  SELECT $1, $2, * FROM jsonb_to_recordset($3) item (subject_id uuid, metric text, value numeric, test_id uuid, variant_name text, unit_digest uuid)`;

/** The subjects under which an item is stored. A unit counts only in tests where it has a result. */
function subjectsOf(item: CheckedItem, found: Subject[]): Subject[] {
  if (item.request_id !== undefined && found.length === 0)
    throw new GatewayError("not_found", `${item.label}No request has this request_id`);
  if (item.request_id !== undefined && found.length > 1) {
    throw new GatewayError(
      "ambiguous_request_id",
      `${item.label}Several replies had this id. Send the x-nr-request-id header's value instead.`,
    );
  }
  if (item.test_id !== undefined && found.length === 0)
    throw new GatewayError("not_found", `${item.label}No test has this test_id`);
  return item.perRequest
    ? found
    : found.filter(({ unit_digest, variant_name }) => unit_digest !== null && variant_name !== null);
}

/** Queues all the items or none. They are folded into the totals as calls are. */
export async function recordFeedback(
  sql: Sql,
  caller: Caller,
  text: string,
  at: Date,
): Promise<FeedbackReply> {
  const items = readItems(text, caller.config.feedbackMetrics);
  const found = await findSubjects(sql, caller, items).catch(unavailable);
  const rowsByItem = items.map((item, place) =>
    subjectsOf(item, found.get(place) ?? []).map((subject) => ({
      ...subject,
      subject_id: item.perRequest ? subject.request_id : subject.unit_digest,
      metric: item.metric,
      value: item.value,
    })),
  );
  const rows = rowsByItem.flat();
  if (rows.length > 0) await sql.query(QUEUE, [caller.orgId, at, JSON.stringify(rows)]).catch(unavailable);
  return { recorded: rowsByItem.filter((own) => own.length > 0).length };
}
