import { Batcher } from "@/lib/db/batcher";
import { DatabaseAway } from "@/lib/db/breaker";
import { isOrganizationLocked } from "@/lib/db/errors";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import type { Exclusion } from "../selection/select";

type Count = Exclusion & { orgId: string; calls: number };

/** Counts calls that matched a test and added no result. A count that cannot be written fails no call, and waits in memory. */
export class ExclusionCounter {
  /** By organization, and then by what is counted. */
  private readonly unwritten = new Map<string, Map<string, Count>>();

  private readonly batcher = new Batcher<Count, undefined>(async (counts) => {
    await this.write(counts);
    return [];
  });

  constructor(private readonly sql: Sql) {}

  async count(orgId: string, exclusion: Exclusion): Promise<void> {
    const count = { ...exclusion, orgId, calls: 1 };
    // Its row may be locked, and would then hold up the others in the batch.
    if (this.unwritten.has(orgId)) this.keep(count);
    else await this.batcher.submit(count);
  }

  /** Writes what is waiting, one organization at a time. */
  async retry(): Promise<void> {
    for (const [orgId, waiting] of [...this.unwritten]) {
      const counts = [...waiting.values()];
      waiting.clear();
      await this.write(counts);
      if (waiting.size === 0) this.unwritten.delete(orgId);
    }
  }

  private async write(counts: Count[]): Promise<void> {
    await this.sql
      .query("SELECT splitlane.count_exclusions($1)", [JSON.stringify(counts)])
      .catch((err: unknown) => {
        if (err instanceof DatabaseAway || isOrganizationLocked(err))
          for (const count of counts) this.keep(count);
        else log.warn({ err }, "Left-out calls could not be counted");
      });
  }

  private keep(count: Count): void {
    const waiting = this.unwritten.get(count.orgId) ?? new Map<string, Count>();
    const key = JSON.stringify([count.testId, count.reason, count.variantName]);
    waiting.set(key, { ...count, calls: count.calls + (waiting.get(key)?.calls ?? 0) });
    this.unwritten.set(count.orgId, waiting);
  }
}
