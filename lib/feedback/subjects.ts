import type { Sql } from "@/lib/db/sql";
import type { Caller } from "@/lib/gateway/callers/config";
import { assign } from "@/lib/gateway/selection/assign";
import { Variant } from "@/lib/stored-tests/schema";
import { unitsWithResults } from "@/lib/totals/known-units";
import { Id } from "@/lib/values/fields";
import { groupBy } from "@/lib/values/group-by";
import { storable } from "@/lib/values/storable-text";
import type { CheckedItem } from "./read-items";

/** A call or a unit that an item is about. `place` is the item's index in its list. */
export interface Subject {
  place: number;
  request_id: string | null;
  test_id: string | null;
  /** Null for a call outside any test, and for a unit that has no result in this one. */
  variant_name: string | null;
  unit_digest: string | null;
}

async function findCalls(sql: Sql, orgId: string, items: CheckedItem[]): Promise<Subject[]> {
  const ids = items.map(({ request_id }) => request_id);
  if (ids.every((id) => id === undefined)) return [];
  return sql.query<Subject>("SELECT * FROM splitlane.find_calls($1, $2, $3)", [
    orgId,
    ids.map((id) => Id.safeParse(id).data),
    ids.map((id) => id && storable(id)),
  ]);
}

async function findUnits(sql: Sql, { orgId, config }: Caller, items: CheckedItem[]): Promise<Subject[]> {
  const named = items.flatMap(({ unit, test_id }, place) =>
    unit === undefined
      ? []
      : (test_id ? [test_id] : config.openTestIds).map((testId) => ({ place, testId, unit })),
  );
  if (named.length === 0) return [];
  const tests = await sql.query<{ id: string; variants: Variant[] }>(
    "SELECT id, variants FROM splitlane.ab_tests WHERE organization_id = $1 AND id = ANY ($2)",
    [orgId, [...new Set(named.map(({ testId }) => testId))]],
  );
  const splits = new Map(tests.map((test) => [test.id, { ...test, trafficShare: 1 }]));
  const units = named.flatMap(({ place, testId, unit }) => {
    const split = splits.get(testId);
    return split ? { place, orgId, testId, ...assign(split, String(unit)) } : [];
  });
  const known = await unitsWithResults(sql, units);
  return units.map(({ place, testId, variant, digest }, index) => ({
    place,
    request_id: null,
    test_id: testId,
    variant_name: known[index] ? variant.name : null,
    unit_digest: digest,
  }));
}

/** By each item's index. Nothing here waits for the totals. */
export async function findSubjects(
  sql: Sql,
  caller: Caller,
  items: CheckedItem[],
): Promise<Map<number, Subject[]>> {
  const subjects = [...(await findCalls(sql, caller.orgId, items)), ...(await findUnits(sql, caller, items))];
  return groupBy(subjects, ({ place }) => place);
}
