import { pruneThrottles } from "@/lib/auth/throttle";
import {
  checkpointIfDue,
  pruneContent,
  vacuumChurningTables,
  vacuumNeediestTable,
} from "@/lib/db/maintenance";
import type { Sql } from "@/lib/db/sql";
import type { TestRef } from "@/lib/db/test-batcher";
import { type JobKind, scheduleJob } from "@/lib/jobs/queue";
import { type JobHandler, JobWorker } from "@/lib/jobs/worker";
import { checkAlerts, pruneAlerts } from "@/lib/monitor/alerts";
import { wakeTests } from "@/lib/monitor/wake-tests";
import { noticeDelivery } from "@/lib/monitor/webhook";
import { createOutboundAgent } from "@/lib/network/outbound";
import { eraseLateCalls } from "@/lib/privacy/late-calls";
import { removeOldRows } from "@/lib/privacy/retention";
import type { Quality } from "@/lib/quality/quality";
import type { Services } from "@/lib/services/services";
import type { Clock } from "@/lib/system/clock";
import { foldAllTotals } from "@/lib/totals/fold-all";
import { pruneTotals } from "@/lib/totals/prune";

/** A process without a dashboard has to load Prisma to check a test, so it first leaves that to others. */
const GATEWAY_STAND_BY_MS = 30_000;

/** The jobs that are about the whole installation. Each schedules itself again for ever. */
const STANDING: JobKind[] = [
  "checkpoint",
  "fold_totals",
  "vacuum",
  "prune",
  "check_alerts",
  "prune_alerts",
  "wake_tests",
];

interface JobOptions extends Pick<Services, "sql" | "vault" | "clock" | "appUrl"> {
  embedded: boolean;
  hasDashboard: boolean;
  quality: Quality;
  loadServices: () => Promise<Services>;
}

const forEachTest = (work: { run(test: TestRef): Promise<number | null> }): JobHandler => ({
  atOnce: 8,
  run: async ({ orgId, subject }) => (orgId === null ? null : work.run({ orgId, testId: subject })),
});

/** What each kind of job does. A run gives the milliseconds until the next one. */
function jobHandlers({
  sql,
  vault,
  clock,
  appUrl,
  embedded,
  hasDashboard,
  quality,
  loadServices,
}: JobOptions): Record<JobKind, JobHandler> {
  const standByMs = hasDashboard ? 0 : GATEWAY_STAND_BY_MS;
  return {
    check_alerts: { run: () => checkAlerts({ sql, clock, appUrl }) },
    prune_alerts: { run: () => pruneAlerts({ sql, clock, appUrl }) },
    check_test: {
      atOnce: 4,
      standByMs,
      async run({ orgId, subject }) {
        const { checkTest } = await import("@/lib/monitor/monitor");
        return orgId === null ? null : checkTest({ id: orgId, services: await loadServices() }, subject);
      },
    },
    wake_tests: { standByMs, run: () => wakeTests(sql, clock, standByMs) },
    checkpoint: {
      async run() {
        if (!embedded) return null;
        await checkpointIfDue(sql);
        return 5000;
      },
    },
    deliver_notice: noticeDelivery({ sql, vault, clock }, createOutboundAgent()),
    erase_late_calls: { run: ({ subject }) => eraseLateCalls({ id: subject, services: { sql, vault } }) },
    fold_totals: {
      async run() {
        const { hadWork } = await foldAllTotals(sql);
        // A larger fold is cheaper for each call, but on the embedded database calls wait behind it.
        if (embedded) return hadWork ? 500 : 3000;
        return 15_000;
      },
    },
    judge_test: forEachTest(quality.judging),
    remove_old_rows: { run: ({ subject }) => removeOldRows({ id: subject, services: { sql, clock } }) },
    replay_test: forEachTest(quality.replaying),
    vacuum: {
      async run() {
        await vacuumChurningTables(sql);
        if (embedded) await vacuumNeediestTable(sql);
        return 15_000;
      },
    },
    prune: {
      async run() {
        await pruneTotals(sql, clock.now());
        await pruneThrottles(sql, clock.now());
        await pruneContent(sql, clock.now());
        return 60_000;
      },
    },
  };
}

export const createJobWorker = (options: JobOptions): JobWorker =>
  new JobWorker(options.sql, options.clock, jobHandlers(options));

export async function scheduleStandingJobs(sql: Sql, clock: Clock): Promise<void> {
  for (const kind of STANDING) await scheduleJob(sql, { kind, subject: "", orgId: null }, clock.now());
}
