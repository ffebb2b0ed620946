import type { Sql } from "@/lib/db/sql";
import { foldTotals } from "./fold";

export interface UnitInTest {
  orgId: string;
  testId: string;
  digest: string;
}

/** For each unit, whether it has a result in its test. */
export async function unitsWithResults(sql: Sql, units: UnitInTest[]): Promise<boolean[]> {
  for (const orgId of new Set(units.map((unit) => unit.orgId))) await foldTotals(sql, orgId);
  const rows = await sql.query<{ known: boolean }>(
    `SELECT (SELECT count(*) > 0 FROM splitlane.unit_totals u WHERE u.test_id = asked.test_id AND u.unit_digest = asked.digest) AS known
     FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY asked (test_id, digest, position) ORDER BY position`,
    [units.map(({ testId }) => testId), units.map(({ digest }) => digest)],
  );
  return rows.map(({ known }) => known);
}
