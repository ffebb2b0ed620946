// A call or an item of feedback is only queued when it is committed. Folding adds the queue to the totals, in bulk.
import { setTimeout as sleep } from "node:timers/promises";
import { isLockTimeout } from "@/lib/db/errors";
import type { Sql } from "@/lib/db/sql";
import { ApiError } from "@/lib/http/api-error";

/** How long a read waits for totals that someone else has locked. */
const WAIT_MS = 30_000;
const LONGEST_PAUSE_MS = 250;

/** The ends of an organization's two queues. Null for an empty one. */
interface Backlog {
  id: string;
  last_batch: number | null;
  last_feedback: number | null;
}

const BACKLOGS = `
  SELECT * FROM (
    SELECT o.id,
      (SELECT max(p.id) FROM splitlane.pending_batches p WHERE p.organization_id = o.id) AS last_batch,
      (SELECT max(p.id) FROM splitlane.pending_feedback p WHERE p.organization_id = o.id) AS last_feedback
    FROM splitlane.organizations o WHERE $1::uuid IS NULL OR o.id = $1 OFFSET 0
  ) queues WHERE coalesce(last_batch, last_feedback) IS NOT NULL`;

/** Of one organization, or of all. One with nothing queued is left out. */
export const readBacklogs = (sql: Sql, orgId: string | null): Promise<Backlog[]> =>
  sql.query(BACKLOGS, [orgId]);

/** Says whether it got through. It does not wait for a lock, so it never keeps a connection from others for long. */
export async function tryToFold(sql: Sql, { id, last_batch, last_feedback }: Backlog): Promise<boolean> {
  try {
    for (;;) {
      const [page] = await sql.query<{ state: "done" | "more" | "busy" }>(
        "SELECT splitlane.fold_totals($1, $2, $3, $4) AS state",
        [id, last_batch, last_feedback, sql.pageRows],
      );
      if (page?.state !== "more") return page?.state === "done";
    }
  } catch (error) {
    if (isLockTimeout(error)) return false;
    throw error;
  }
}

/** Brings an organization's totals up to date with all that was committed before now. Every read of them does this first. */
export async function foldTotals(sql: Sql, orgId: string): Promise<void> {
  const [backlog] = await readBacklogs(sql, orgId);
  if (!backlog) return;
  const deadline = performance.now() + WAIT_MS;
  for (
    let pauseMs = 5;
    !(await tryToFold(sql, backlog));
    pauseMs = Math.min(1.5 * pauseMs, LONGEST_PAUSE_MS)
  ) {
    if (performance.now() > deadline)
      throw new ApiError(
        "unavailable",
        "This organization's totals are locked by other work. Try again shortly.",
      );
    await sleep(pauseMs);
  }
}

/** As `foldTotals`, for background work: it says whether it got through, and does not wait. */
export async function foldUnlessBusy(sql: Sql, orgId: string): Promise<boolean> {
  const [backlog] = await readBacklogs(sql, orgId);
  return !backlog || tryToFold(sql, backlog);
}

/** How many calls and items of feedback wait to be folded, in all organizations. */
export async function foldBacklog(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ rows: number }>(
    `SELECT (SELECT coalesce(sum(cardinality(request_ids)), 0) FROM splitlane.pending_batches)
       + (SELECT count(*) FROM splitlane.pending_feedback) AS rows`,
  );
  return row?.rows ?? 0;
}
