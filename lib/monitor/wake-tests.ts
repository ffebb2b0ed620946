// A test's check rests while nothing about the test changes. This finds, in one statement, the tests of which something has.
import type { Sql } from "@/lib/db/sql";
import { LIVE_STATES, sqlForStates } from "@/lib/stored-tests/lifecycle";
import { type Clock, msAfter } from "@/lib/system/clock";
import { foldAllTotals } from "@/lib/totals/fold-all";
import { WINDOW_MS } from "./outages";

export const CHECK_EVERY_MS = 10_000;
export const WHEN_BUSY_MS = 1000;

/** What a check reads of a test. Each has an index that begins with these conditions. */
const SOURCES = [
  ...["variant_totals", "metric_sums", "score_sums", "scoreboards", "test_spend", "replays"].map(
    (table) => `${table} WHERE test_id = t.id`,
  ),
  ...["exclusions", "active_periods"].map(
    (table) => `${table} WHERE organization_id = t.organization_id AND test_id = t.id`,
  ),
  "pairs WHERE test_id = t.id AND state = 'open'",
  "pairs WHERE test_id = t.id AND judgment_state = 'waiting'",
];

// PostgreSQL gives a row a new `xmin` each time that it is written, so a test's mark changes with any of its rows.
// It also changes when calls leave the window in which an outage is looked for.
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
        SELECT t.version ${SOURCES.map((source) => `UNION ALL (SELECT xmin FROM splitlane.${source} LIMIT 1000)`).join(" ")}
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

/** The job `wake_tests`. A process that takes checks only after `standByMs` has already waited so long for this job. */
export async function wakeTests(sql: Sql, clock: Clock, standByMs: number): Promise<number> {
  const { metLock } = await foldAllTotals(sql);
  const now = clock.now();
  await sql.query(WAKE, [msAfter(now, -standByMs), msAfter(now, -WINDOW_MS)]);
  // Whoever has the lock is likely folding, and the marks do not show that yet.
  return metLock ? WHEN_BUSY_MS : CHECK_EVERY_MS;
}
