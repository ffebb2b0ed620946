import type { Sql } from "@/lib/db/sql";

export interface UnitInTest {
  orgId: string;
  testId: string;
  /** In hex, with no dashes. */
  digest: string;
}

/** For each unit, whether it has a result in its test. */
export async function unitsWithResults(sql: Sql, units: UnitInTest[]): Promise<boolean[]> {
  const rows = await sql.query<{ digest: string }>(
    "SELECT replace(digest::text, '-', '') AS digest FROM splitlane.units_with_results($1, $2, $3) digest",
    [units.map(({ orgId }) => orgId), units.map(({ testId }) => testId), units.map(({ digest }) => digest)],
  );
  const known = new Set(rows.map(({ digest }) => digest));
  return units.map(({ digest }) => known.has(digest));
}
