import { usageWhere } from "@/lib/analytics/usage";
import { type Window, windowOf } from "@/lib/analytics/window";
import { found } from "@/lib/http/api-error";
import { runtime } from "@/lib/runtime";
import { foldTotals } from "@/lib/totals/fold";
import { listRequestRows, presentRequest, requestsWhere, type RowFilter, type StoredRequest } from "./rows";
import type { RequestDetail, RequestPage, RequestsQuery } from "./schema";

async function countFromTotals(orgId: string, window: Window, filter: RowFilter): Promise<number> {
  const { sql } = runtime();
  await foldTotals(sql, orgId);
  const counted = filter.success === undefined ? "calls" : filter.success ? "calls - errors" : "errors";
  const where = usageWhere(orgId, window, filter);
  const [row] = await sql.query<{ total: number | null }>(
    `SELECT sum(${counted}) AS total FROM splitlane.usage_totals WHERE ${where}`,
    where.values,
  );
  return row?.total ?? 0;
}

async function countRows(orgId: string, filter: RowFilter): Promise<number> {
  const where = requestsWhere(orgId, filter);
  const [row] = await runtime().sql.query<{ total: number }>(
    `SELECT count(*) AS total FROM splitlane.requests WHERE ${where}`,
    where.values,
  );
  return row?.total ?? 0;
}

export async function listRequests(orgId: string, query: RequestsQuery): Promise<RequestPage> {
  const window = windowOf(query.range, Date.now());
  const filter = { ...query, window };
  const total = await (query.search ? countRows(orgId, filter) : countFromTotals(orgId, window, filter));
  return listRequestRows(orgId, filter, query, total);
}

export async function getRequest(orgId: string, id: string): Promise<RequestDetail> {
  const { sql } = runtime();
  const [row] = await sql.query<StoredRequest>(
    "SELECT * FROM splitlane.requests WHERE organization_id = $1 AND id = $2",
    [orgId, id],
  );
  const feedback = await sql.query<{ metric: string; value: number }>(
    "SELECT metric, value FROM splitlane.feedback WHERE organization_id = $1 AND subject_id = $2 ORDER BY metric",
    [orgId, id],
  );
  return { ...presentRequest(found(row, "Request")), feedback };
}
