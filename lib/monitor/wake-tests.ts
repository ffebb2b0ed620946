// The job `check_test` waits for up to an hour between runs. This job finds the tests that have changed meanwhile, in one
// statement for all of them, and brings their checks forward.
import type { Sql } from "@/lib/db/sql";
import { LIVE_STATES, sqlForStates } from "@/lib/stored-tests/lifecycle";
import { type Clock, msAfter } from "@/lib/system/clock";
import { foldAllTotals } from "@/lib/totals/fold-all";
import { WINDOW_MS } from "./outages";

export const CHECK_EVERY_MS = 10_000;
export const WHEN_BUSY_MS = 1000;

/**
 * The rows that a check reads of the test `t`, each found through an index. A table that the analysis comes to read must
 * be added here, unless it is always written together with one of these.
 */
const SOURCES = [
  ...["variant_totals", "metric_sums", "score_sums", "scoreboards", "test_spend", "replays"].map(
    (table) => `${table} WHERE test_id = t.id`,
  ),
  ...["exclusions", "active_periods"].map(
    (table) => `${table} WHERE organization_id = t.organization_id AND test_id = t.id`,
  ),
  // The end of a judge's rest writes nothing, but takes the row out of this selection.
  "scoreboards WHERE test_id = t.id AND judge_rests_until > $3",
  // One pending pair is enough, since the check then repeats by itself until there is none.
  "pairs WHERE test_id = t.id AND state = 'open' LIMIT 1",
  "pairs WHERE test_id = t.id AND judgment_state = 'waiting' LIMIT 1",
];

// A test's mark is a checksum of its rows' `xmin`, which PostgreSQL changes each time that a row is written. The number
// of its calls since `$2` is added, because an outage can also come to light when healthy calls leave the monitor's window.
// A check is made due at `$1` if the mark differs from the one that its job has stored.
const WAKE = `
  WITH live AS MATERIALIZED (
    SELECT id, organization_id, xmin AS version FROM splitlane.ab_tests WHERE ${sqlForStates(LIVE_STATES)}
  ), recent AS MATERIALIZED (
    SELECT test_id AS id, sum(calls)::bigint AS calls FROM splitlane.usage_totals
    WHERE organization_id = ANY (ARRAY(SELECT DISTINCT organization_id FROM live)) AND grain = 'minute' AND NOT by_key AND period_start > $2
    GROUP BY 1
  ), marks AS MATERIALIZED (
    SELECT t.id::text AS subject, coalesce(recent.calls, 0) + (
      SELECT sum(hashtext(version::text)) FROM (
        SELECT t.version ${SOURCES.map((source) => `UNION ALL (SELECT xmin FROM splitlane.${source})`).join(" ")}
      ) versions
    ) AS mark
    FROM live t LEFT JOIN recent USING (id)
  ), changed AS MATERIALIZED (
    SELECT subject, mark FROM splitlane.jobs j JOIN marks USING (subject)
    WHERE kind = 'check_test' AND seen_mark IS DISTINCT FROM mark FOR UPDATE OF j SKIP LOCKED
  ), noted AS (
    UPDATE splitlane.jobs j SET seen_mark = mark FROM changed WHERE kind = 'check_test' AND j.subject = changed.subject RETURNING j.*
  )
  SELECT splitlane.schedule_job(kind, subject, organization_id, $1) FROM noted`;

/**
 * The job `wake_tests`. A gateway takes only jobs that are `standByMs` overdue. It has waited that long for this one, so
 * the checks are dated back, or it would wait for them as long again.
 */
export async function wakeTests(sql: Sql, clock: Clock, standByMs: number): Promise<number> {
  const { metLock } = await foldAllTotals(sql);
  const now = clock.now();
  await sql.query(WAKE, [msAfter(now, -standByMs), msAfter(now, -WINDOW_MS), now]);
  // Whoever has the lock is likely folding, and the marks do not show that yet.
  return metLock ? WHEN_BUSY_MS : CHECK_EVERY_MS;
}
