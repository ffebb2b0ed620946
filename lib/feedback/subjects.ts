import { z } from "zod";
import type { Sql } from "@/lib/db/sql";
import type { Caller } from "@/lib/gateway/callers/config";
import { assign } from "@/lib/gateway/selection/assign";
import { Variant } from "@/lib/stored-tests/schema";
import { unitsWithResults } from "@/lib/totals/known-units";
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
    ids.map((id) => (id && z.regexes.guid.test(id) ? id : null)),
    ids.map((id) => id && storable(id)),
  ]);
}

type Split = { id: string; variants: Pick<Variant, "name" | "weight">[] };

/** The configuration has the running and paused tests, so only the others are read. */
async function findSplits(sql: Sql, { orgId, config }: Caller, ids: string[]): Promise<Split[]> {
  const closed = ids.filter((id) => !config.openTests.has(id));
  const open = ids.flatMap((id) => config.openTests.get(id) ?? []);
  if (closed.length === 0) return open;
  const stored = "SELECT id, variants FROM splitlane.ab_tests WHERE organization_id = $1 AND id = ANY ($2)";
  return [...open, ...(await sql.query<Split>(stored, [orgId, closed]))];
}

async function findUnits(sql: Sql, caller: Caller, items: CheckedItem[]): Promise<Subject[]> {
  if (items.every(({ unit }) => unit === undefined)) return [];
  const { orgId, config } = caller;
  // Without a test's id, a unit's feedback counts in every live test that is running or paused.
  const liveIds = [...config.openTests.values()].filter(({ kind }) => kind === "live").map(({ id }) => id);
  const named = items.flatMap(({ unit, test_id }, place) =>
    unit === undefined ? [] : (test_id ? [test_id] : liveIds).map((testId) => ({ place, testId, unit })),
  );
  if (named.length === 0) return [];
  const tests = await findSplits(sql, caller, [...new Set(named.map(({ testId }) => testId))]);
  const splits = new Map(tests.map(({ id, variants }) => [id, { id, variants, trafficShare: 1 }]));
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
