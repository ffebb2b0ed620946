import { DatabaseAway } from "@/lib/db/breaker";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import { readBacklogs, tryToFold } from "./fold";

/**
 * Keeps the queues short, so that a read never has much to fold. An organization whose totals are
 * locked, or whose fold fails, is passed over. Says whether anything was queued, and whether any were locked.
 */
export async function foldAllTotals(sql: Sql): Promise<{ hadWork: boolean; metLock: boolean }> {
  const backlogs = await readBacklogs(sql, null);
  let metLock = false;
  for (const backlog of backlogs) {
    const gotThrough = await tryToFold(sql, backlog).catch((err: unknown) => {
      if (err instanceof DatabaseAway) throw err;
      log.error({ err, orgId: backlog.id }, "An organization's totals could not be folded");
    });
    metLock ||= gotThrough === false;
  }
  return { hadWork: backlogs.length > 0, metLock };
}
