import { Batcher } from "@/lib/db/batcher";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import type { Exclusion } from "../selection/select";

// In key order, so that two processes never lock the same rows the other way round.
const COUNT = `
  INSERT INTO splitlane.exclusions AS e (organization_id, test_id, reason, variant_name, calls)
  SELECT "orgId", "testId", reason, coalesce("variantName", ''), count(*)
  FROM jsonb_to_recordset($1) batch ("orgId" uuid, "testId" uuid, reason text, "variantName" text)
  GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
  ON CONFLICT ON CONSTRAINT exclusions_pkey DO UPDATE SET calls = e.calls + excluded.calls`;

export type CountExclusion = (orgId: string, exclusion: Exclusion) => Promise<void>;

/** Counts calls that matched a test and added no result. A count that cannot be written fails no call. */
export function exclusionCounter(sql: Sql): CountExclusion {
  const batcher = new Batcher<Exclusion & { orgId: string }, undefined>(async (items) => {
    await sql
      .query(COUNT, [JSON.stringify(items)])
      .catch((err: unknown) => log.warn({ err }, "Left-out calls could not be counted"));
    return [];
  });
  return (orgId, exclusion) => batcher.submit({ orgId, ...exclusion });
}
