// Work that must be done once by some process, now or later. It is kept in the table `jobs`.
import type { Sql } from "@/lib/db/sql";

/** server/jobs.ts says what each of these does. */
export type JobKind =
  | "check_alerts"
  | "check_test"
  | "checkpoint"
  | "deliver_notice"
  | "erase_late_calls"
  | "fold_totals"
  | "judge_test"
  | "remove_old_rows"
  | "replay_test"
  | "prune"
  | "prune_alerts"
  | "vacuum"
  | "wake_tests";

/** There is at most one job for each kind and subject. */
export interface JobName {
  kind: JobKind;
  /** The id of what the job is about. Empty for a job about the whole installation. */
  subject: string;
  orgId: string | null;
}

export interface ClaimedJob extends JobName {
  /** Tries since the last success, this one included. */
  attempts: number;
  /** Proves that the job is still this process's to finish. */
  lease: string;
}

const SCHEDULE = "SELECT splitlane.schedule_job($1, $2, $3::uuid, $4::timestamptz)";

/** The job will begin a run at `runAt` or soon after. Call this in the transaction that gives rise to it. */
export async function scheduleJob(
  db: Pick<Sql, "query">,
  { kind, subject, orgId }: JobName,
  runAt: Date,
): Promise<void> {
  await db.query(SCHEDULE, [kind, subject, orgId, runAt.toISOString()]);
}

export interface Wanted {
  kind: JobKind;
  count: number;
  dueBy: Date;
}

const CLAIM = `SELECT kind, subject, organization_id AS "orgId", attempts, lease FROM splitlane.claim_jobs($1, $2)`;

/** Takes jobs that are due, or whose lease has run out because their process died. */
export const claimJobs = (sql: Sql, wanted: Wanted[], leaseEnd: Date): Promise<ClaimedJob[]> =>
  sql.query<ClaimedJob>(CLAIM, [JSON.stringify(wanted), leaseEnd]);

const OWN = "kind = $1 AND subject = $2 AND lease = $3";

export async function renewLease(
  sql: Sql,
  { kind, subject, lease }: ClaimedJob,
  leaseEnd: Date,
): Promise<void> {
  await sql.query(`UPDATE splitlane.jobs SET run_at = $4 WHERE ${OWN}`, [kind, subject, lease, leaseEnd]);
}

/** Ends a run. With no `nextAt` the job is removed, unless it was scheduled again while it ran. */
export async function releaseJob(
  sql: Sql,
  { kind, subject, lease }: ClaimedJob,
  { nextAt, failed }: { nextAt: Date | null; failed: boolean },
): Promise<void> {
  const own = [kind, subject, lease];
  if (nextAt === null) {
    const removed = await sql.query(
      `DELETE FROM splitlane.jobs WHERE ${OWN} AND again_at IS NULL RETURNING 1`,
      own,
    );
    if (removed.length > 0) return;
  }
  await sql.query(
    `UPDATE splitlane.jobs SET run_at = least(again_at, $4), again_at = NULL, lease = NULL, attempts = CASE WHEN $5 THEN attempts ELSE 0 END
     WHERE ${OWN}`,
    [...own, nextAt, failed],
  );
}
