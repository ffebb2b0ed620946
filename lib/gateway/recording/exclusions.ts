import { Batcher } from "@/lib/db/batcher";
import { DatabaseAway } from "@/lib/db/breaker";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import type { Exclusion } from "../selection/select";

// In key order, so that two processes never lock the same rows the other way round.
const COUNT = `
  INSERT INTO splitlane.exclusions AS e (organization_id, test_id, reason, variant_name, calls)
  SELECT "orgId", "testId", reason, coalesce("variantName", ''), calls
  FROM jsonb_to_recordset($1) batch ("orgId" uuid, "testId" uuid, reason text, "variantName" text, calls bigint)
  ORDER BY 1, 2, 3, 4
  ON CONFLICT ON CONSTRAINT exclusions_pkey DO UPDATE SET calls = e.calls + excluded.calls`;

type Count = Exclusion & { orgId: string; calls: number };

/** Counts calls that matched a test and added no result. A count that cannot be written fails no call, and waits in memory. */
export class ExclusionCounter {
  private unwritten = new Map<string, Count>();

  private readonly writes = new Batcher<null, undefined>(async () => {
    const counts = [...this.unwritten.values()];
    this.unwritten = new Map();
    if (counts.length === 0) return [];
    await this.sql.query(COUNT, [JSON.stringify(counts)]).catch((err: unknown) => {
      if (err instanceof DatabaseAway) for (const count of counts) this.add(count);
      else log.warn({ err }, "Left-out calls could not be counted");
    });
    return [];
  });

  constructor(private readonly sql: Sql) {}

  count(orgId: string, exclusion: Exclusion): Promise<void> {
    this.add({ ...exclusion, orgId, calls: 1 });
    return this.flush();
  }

  flush(): Promise<void> {
    return this.writes.submit(null);
  }

  private add(count: Count): void {
    const key = JSON.stringify([count.testId, count.reason, count.variantName]);
    this.unwritten.set(key, { ...count, calls: count.calls + (this.unwritten.get(key)?.calls ?? 0) });
  }
}
