import { readHealth } from "@/lib/ab-tests/health";
import { Health } from "@/lib/ab-tests/report-schema";
import { analyzeTest, storeFinalAnalysis } from "@/lib/analysis/analyze-tests";
import { readEvidence } from "@/lib/analysis/evidence";
import { takeSnapshot } from "@/lib/analysis/history";
import type { Analysis, VerdictStatus } from "@/lib/analysis/schema";
import { keepQualityGoing } from "@/lib/quality/upkeep";
import { transaction } from "@/lib/services/changes";
import type { Scope } from "@/lib/services/services";
import { isLive, takesCalls } from "@/lib/stored-tests/lifecycle";
import { findTests, type TestRow } from "@/lib/stored-tests/rows";
import { foldUnlessBusy } from "@/lib/totals/fold";
import { GRAIN_MS } from "@/lib/totals/schema";
import { readLastResume, type Resume, since } from "@/lib/ab-tests/auto-pauses";
import { pauseForSpend, spendNotice, stopHarm } from "./automatic-steps";
import { note, type Notice, notYetNoted } from "./notices";
import { findOutages, type Outage } from "./outages";
import { CHECK_EVERY_MS, WHEN_BUSY_MS } from "./wake-tests";
import { watchRollout } from "./watch-rollout";

const LONGEST_REST_MS = GRAIN_MS.hour;

/** Each event is told once. Unmeasured quality has its own, so that a decisive verdict after it is still told. */
const VERDICT_EVENTS: Partial<Record<VerdictStatus, Notice["event"]>> = {
  winner: "test.verdict",
  control_wins: "test.verdict",
  harmful: "test.verdict",
  broken_split: "test.verdict",
  quality_unmeasured: "test.quality_unmeasured",
};

function noticesAbout(
  test: TestRow,
  { verdict, judge }: Analysis,
  outages: Outage[],
  { exclusions }: Health,
  resume: Resume | null,
): Notice[] {
  const notices = outages.map(({ variant, text }): Notice => ({
    event: "test.outage",
    about: [variant, ...since(resume)],
    text,
    details: { variant },
  }));
  const { status, variant, summary } = verdict;
  const event = VERDICT_EVENTS[status];
  if (event && test.status !== "completed")
    notices.push({ event, text: summary, details: { status, variant } });
  if (exclusions.some(({ reason }) => reason === "stream_refused"))
    notices.push({
      event: "test.streams_refused",
      text: "Streamed calls match this test and are being refused.",
    });
  if (judge?.stopped)
    notices.push({ event: "test.judge_stopped", text: `Judging has stopped. ${judge.problem}` });
  return notices;
}

/** How long a test can go unchecked if nothing about it changes. A change ends the rest, through `wakeTests`. */
function restMs(test: TestRow, { pending, hours_running }: Analysis): number {
  // Time alone moves a rollout's windows, and ends the lease of a pair that a crash has left.
  if (test.rollout_active || pending > 0) return CHECK_EVERY_MS;
  const untilMinimumMs = (test.goal.min_hours - hours_running) * GRAIN_MS.hour;
  if (untilMinimumMs <= 0) return LONGEST_REST_MS;
  return Math.min(Math.max(untilMinimumMs, CHECK_EVERY_MS), LONGEST_REST_MS);
}

/** The job `check_test`. Gives the time until the next check, or null once the test is no longer live. */
export async function checkTest(org: Scope, id: string): Promise<number | null> {
  const { prisma, sql } = org.services;
  // Waiting for this organization's totals would keep the checks of all others waiting too.
  if (!(await foldUnlessBusy(sql, org.id))) return WHEN_BUSY_MS;
  const [test] = await findTests(prisma, org.id, { id });
  if (!test) return null;
  // A test that version 0.1.0 completed has no stored analysis until this first look at it.
  if (
    test.completed_at &&
    !(await prisma.finalAnalysis.count({ where: { organization_id: org.id, test_id: id } }))
  )
    for (const evidence of await readEvidence(org, [id])) await storeFinalAnalysis(prisma, test, evidence);

  await keepQualityGoing(org, test);
  const analysis = await analyzeTest(org, test);
  const resume = takesCalls(test) ? await readLastResume(org, test) : null;
  const outages = takesCalls(test) ? await findOutages(org, test, resume?.at) : [];
  if (test.goal.auto_pause && takesCalls(test)) await stopHarm(org, test, analysis, outages, resume);
  const outOfMoney = spendNotice(test, analysis);
  if (outOfMoney && test.kind === "shadow" && takesCalls(test)) await pauseForSpend(org, test, outOfMoney);

  const notices = noticesAbout(test, analysis, outages, await readHealth(org, test), resume);
  if (outOfMoney) notices.push(outOfMoney);
  if (test.winner !== null) notices.push(...(await watchRollout(org, test, analysis)));
  for (const notice of await notYetNoted(org, test, notices))
    await transaction(prisma, (tx) => note(tx, org, test, notice));
  await takeSnapshot(org, test, analysis);
  return isLive(test) ? restMs(test, analysis) : null;
}
