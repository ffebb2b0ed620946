import { DatabaseAway } from "@/lib/db/breaker";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import { readBacklogs, tryToFold } from "./fold";

/**
 * Keeps the queues short, so that a read never has much to fold. An organization whose totals are
 * locked, or whose fold fails, is passed over. Says whether anything was queued.
 */
export async function foldAllTotals(sql: Sql): Promise<boolean> {
  const backlogs = await readBacklogs(sql, null);
  for (const backlog of backlogs) {
    await tryToFold(sql, backlog).catch((err: unknown) => {
      if (err instanceof DatabaseAway) throw err;
      log.error({ err, orgId: backlog.id }, "An organization's totals could not be folded");
    });
  }
  return backlogs.length > 0;
}
