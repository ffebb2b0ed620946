import type { Sql } from "@/lib/db/sql";
import type { Caller } from "@/lib/gateway/callers/config";
import { GatewayError } from "@/lib/http/gateway-error";
import type { CheckedItem } from "./read-items";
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

/** The items of one request, which are taken all or not at all. */
export interface Submission {
  caller: Caller;
  items: CheckedItem[];
  at: Date;
}

/** Queues submissions of one organization together, to be folded as calls are. Gives each its reply or its refusal. */
export async function recordFeedback(
  sql: Sql,
  submissions: Submission[],
): Promise<(FeedbackReply | GatewayError)[]> {
  const newest = submissions.at(-1);
  if (!newest) return [];
  const found = await findSubjects(
    sql,
    newest.caller,
    submissions.flatMap(({ items }) => items),
  );
  const rows: object[][] = [];
  let first = 0;
  const replies = submissions.map(({ items }) => {
    const offset = first;
    first += items.length;
    try {
      const rowsByItem = items.map((item, place) =>
        subjectsOf(item, found.get(offset + place) ?? []).map((subject) => ({
          ...subject,
          subject_id: item.perRequest ? subject.request_id : subject.unit_digest,
          metric: item.metric,
          value: item.value,
        })),
      );
      rows.push(rowsByItem.flat());
      return { recorded: rowsByItem.filter((own) => own.length > 0).length };
    } catch (error) {
      if (error instanceof GatewayError) return error;
      throw error;
    }
  });
  const queued = rows.flat();
  if (queued.length > 0) await sql.query(QUEUE, [newest.caller.orgId, newest.at, JSON.stringify(queued)]);
  return replies;
}
