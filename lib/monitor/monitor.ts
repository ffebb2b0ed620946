import { readHealth } from "@/lib/ab-tests/health";
import { Health } from "@/lib/ab-tests/report-schema";
import { applyAction } from "@/lib/ab-tests/transitions";
import { analyzeTest, storeFinalAnalysis } from "@/lib/analysis/analyze-tests";
import { readEvidence } from "@/lib/analysis/evidence";
import { takeSnapshot } from "@/lib/analysis/history";
import type { Verdict, VerdictStatus } from "@/lib/analysis/schema";
import { changeOrganization, transaction } from "@/lib/services/changes";
import type { Scope } from "@/lib/services/services";
import { isLive, takesCalls } from "@/lib/stored-tests/lifecycle";
import { findTests, requireTest, type TestRow } from "@/lib/stored-tests/rows";
import { foldUnlessBusy } from "@/lib/totals/fold";
import { note, type Notice, wasNoted } from "./notices";
import { findOutages, type Outage } from "./outages";

const CHECK_EVERY_MS = 10_000;
const WHEN_BUSY_MS = 1000;

const DECISIVE: VerdictStatus[] = ["winner", "control_wins", "harmful", "broken_split"];

function pauseReasons({ failed_safeguards }: Verdict, outages: Outage[]): Notice[] {
  const paused = (text: string) => ({ event: "test.paused" as const, text: `Paused automatically. ${text}` });
  return [
    ...failed_safeguards.map(({ variant, metric, text }) => ({
      ...paused(text),
      about: ["safeguard", metric, variant],
      details: { reason: "safeguard", variant, metric },
    })),
    ...outages.map(({ variant, text }) => ({
      ...paused(text),
      about: ["outage", variant],
      details: { reason: "outage", variant },
    })),
  ];
}

async function notYetNoted(org: Scope, test: TestRow, notices: Notice[]): Promise<Notice[]> {
  const fresh: Notice[] = [];
  for (const notice of notices) if (!(await wasNoted(org.services.prisma, test, notice))) fresh.push(notice);
  return fresh;
}

/** Each reason pauses a test once: someone who starts it again has overruled that reason. */
async function pauseFor(org: Scope, test: TestRow, reasons: Notice[]): Promise<void> {
  const fresh = await notYetNoted(org, test, reasons);
  if (fresh.length === 0) return;

  await changeOrganization(org, async (tx) => {
    const current = await requireTest(tx, org.id, test.id);
    if (!takesCalls(current)) return;
    for (const reason of fresh) await note(tx, org, current, reason);
    await applyAction(tx, { ...org, user: { id: null, email: "monitor" } }, current, "pause", {
      details: { automatic: true, ...fresh[0]?.details, text: fresh[0]?.text },
    });
  });
}

function noticesAbout(test: TestRow, verdict: Verdict, outages: Outage[], { exclusions }: Health): Notice[] {
  const event = test.rollout_active ? "rollout.outage" : "test.outage";
  const notices = outages.map(({ variant, text }): Notice => ({
    event,
    about: [variant],
    text,
    details: { variant },
  }));
  if (test.status !== "completed" && DECISIVE.includes(verdict.status)) {
    const { status, variant, summary } = verdict;
    notices.push({ event: "test.verdict", text: summary, details: { status, variant } });
  }
  if (exclusions.some(({ reason }) => reason === "stream_refused"))
    notices.push({
      event: "test.streams_refused",
      text: "Streamed calls match this test and are being refused.",
    });
  return notices;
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

  const analysis = await analyzeTest(org, test);
  const outages = takesCalls(test) || test.rollout_active ? await findOutages(org, test) : [];
  if (test.goal.auto_pause && takesCalls(test))
    await pauseFor(org, test, pauseReasons(analysis.verdict, outages));

  const notices = noticesAbout(test, analysis.verdict, outages, await readHealth(org, test));
  for (const notice of await notYetNoted(org, test, notices))
    await transaction(prisma, (tx) => note(tx, org, test, notice));
  await takeSnapshot(org, test, analysis);
  return isLive(test) ? CHECK_EVERY_MS : null;
}
