import type { Sql } from "@/lib/db/sql";
import { Id } from "@/lib/fields";
import type { Caller } from "@/lib/gateway/config";
import { GatewayError, unavailable } from "@/lib/gateway/gateway-error";
import { unitDigest } from "@/lib/gateway/selection/assign";
import { hasText } from "@/lib/requests/indexed-text";
import { storable } from "@/lib/storable-text";
import { foldTotals } from "@/lib/totals/fold";
import { type CheckedItem, readItems } from "./read-items";
import type { FeedbackReply } from "./schema";

/** What an item is about. `position` is the item's place in its list. */
interface Subject {
  position: number;
  request_id: string | null;
  test_id: string | null;
  variant_name: string | null;
  unit_digest: string | null;
}

// Two matches are enough to know that a provider's id is ambiguous.
const REQUESTS = `
  SELECT asked.position, r.id AS request_id, r.test_id, r.variant_name, r.unit_digest
  FROM jsonb_to_recordset($2) asked (position int, id uuid, text text), LATERAL (
    SELECT * FROM splitlane.requests
    WHERE organization_id = $1 AND (id = asked.id OR ${hasText("provider_response_id", "asked.text")}) LIMIT 2
  ) r`;

const UNITS = `
  SELECT asked.position, NULL AS request_id, t.id AS test_id, asked.digest AS unit_digest,
    (SELECT u.variant_name FROM splitlane.unit_totals u WHERE u.test_id = t.id AND u.unit_digest = asked.digest)
  FROM jsonb_to_recordset($2) asked (position int, test_id uuid, digest uuid)
  JOIN splitlane.ab_tests t ON t.id = asked.test_id AND t.organization_id = $1`;

async function findSubjects(sql: Sql, { orgId, config }: Caller, items: CheckedItem[]): Promise<Subject[]> {
  const requests = items.flatMap(({ request_id: id }, position) =>
    id === undefined ? [] : { position, id: Id.safeParse(id).data, text: storable(id) },
  );
  const units = items.flatMap(({ unit, test_id }, position) => {
    if (unit === undefined) return [];
    return (test_id ? [test_id] : config.openTestIds).map((id) => ({
      position,
      test_id: id,
      digest: unitDigest(id, String(unit)),
    }));
  });
  if (units.length > 0) await foldTotals(sql, orgId);
  const find = (query: string, asked: object[]) =>
    asked.length > 0 ? sql.query<Subject>(query, [orgId, JSON.stringify(asked)]) : [];
  return [...(await find(REQUESTS, requests)), ...(await find(UNITS, units))];
}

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

/** Takes all the items or none. */
export async function recordFeedback(sql: Sql, caller: Caller, text: string): Promise<FeedbackReply> {
  const items = readItems(text, caller.config.feedbackMetrics);
  const found = await findSubjects(sql, caller, items).catch(unavailable);
  const rowsByItem = items.map((item, position) =>
    subjectsOf(
      item,
      found.filter((subject) => subject.position === position),
    ).map((subject) => ({
      ...subject,
      subject_id: item.perRequest ? subject.request_id : subject.unit_digest,
      metric: item.metric,
      value: item.value,
      per_request: item.perRequest,
    })),
  );
  const rows = rowsByItem.flat();
  if (rows.length > 0)
    await sql
      .query("SELECT splitlane.record_feedback($1, $2)", [caller.orgId, JSON.stringify(rows)])
      .catch(unavailable);
  return { recorded: rowsByItem.filter((own) => own.length > 0).length };
}
