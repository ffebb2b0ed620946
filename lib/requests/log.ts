import { found } from "@/lib/http/api-error";
import type { Scope } from "@/lib/services/services";
import { foldTotals } from "@/lib/totals/fold";
import { windowOf } from "@/lib/totals/window";
import { Id } from "@/lib/values/fields";
import { attemptsOf } from "./attempts";
import { listByPeriods } from "./periods";
import { findRefusal } from "./refusals";
import { countRows, listRequestRows, presentRequest, type RowFilter, type StoredRequest } from "./rows";
import type { FoundRequest, FoundRequests, RequestPage, RequestsQuery } from "./schema";

async function listSearched(
  org: Scope,
  filter: RowFilter,
  { limit, offset }: RequestsQuery,
): Promise<RequestPage> {
  const total = await countRows(org, filter);
  const paging = { limit: Math.min(limit, total - offset), offset };
  return { data: offset < total ? await listRequestRows(org, filter, paging) : [], total };
}

export async function listRequests(org: Scope, query: RequestsQuery): Promise<FoundRequests> {
  const window = windowOf(query.range, org.services.clock.now().getTime());
  const { purpose = "traffic", search } = query;
  const ofPurpose = purpose === "traffic" ? (["traffic", "playground"] as const) : [purpose];
  const id = Id.safeParse(search).data;
  // Someone who searches for an id wants that call, whatever it was for.
  const filter = {
    ...query,
    window,
    purposes: id && !query.purpose ? undefined : ofPurpose,
  };
  const page = await (search ? listSearched(org, filter, query) : listByPeriods(org, filter, query));
  const refused = id && page.total === 0 && (await findRefusal(org, id));
  return refused ? { ...page, refused } : page;
}

export async function getRequest(org: Scope, id: string): Promise<FoundRequest> {
  const { sql } = org.services;
  const [row] = await sql.query<StoredRequest>(
    "SELECT * FROM splitlane.requests WHERE organization_id = $1 AND id = $2",
    [org.id, id],
  );
  if (!row) return found(await findRefusal(org, id), "Request");
  await foldTotals(sql, org.id);
  const feedback = await sql.query<{ metric: string; value: number }>(
    "SELECT metric, value FROM splitlane.feedback WHERE organization_id = $1 AND subject_id = $2 ORDER BY metric",
    [org.id, id],
  );
  return { ...presentRequest(row), attempts: attemptsOf(row), feedback };
}
