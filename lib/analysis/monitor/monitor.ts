import { readHealth } from "@/lib/ab-tests/health";
import { takesCalls } from "@/lib/ab-tests/lifecycle";
import { requireTest, type TestRow } from "@/lib/ab-tests/rows";
import { applyAction } from "@/lib/ab-tests/transitions";
import { changeOrganization } from "@/lib/db/changes";
import { log } from "@/lib/log";
import { runtime } from "@/lib/runtime";
import type { Verdict, VerdictStatus } from "../analysis";
import { analyzeTest } from "../analyze-tests";
import { takeSnapshot } from "./history";
import { note, type Notice, wasNoted } from "./notices";
import { findOutages, type Outage } from "./outages";

const CHECK_SECONDS = 10;

const DECISIVE: VerdictStatus[] = ["winner", "control_wins", "harmful", "broken_split"];

// Whichever process moves `checked_at` checks the test. One that has just ended gets a last look.
const CLAIM = `
  UPDATE splitlane.ab_tests SET checked_at = now() WHERE id IN (
    SELECT id FROM splitlane.ab_tests
    WHERE (status IN ('running', 'paused') OR rollout_active OR completed_at > coalesce(checked_at, 'epoch'))
      AND coalesce(checked_at, 'epoch') < now() - make_interval(secs => $1)
    FOR NO KEY UPDATE SKIP LOCKED
  ) RETURNING id, organization_id`;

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

/** Each reason pauses a test once: someone who starts it again has overruled that reason. */
async function pauseFor(test: TestRow, reasons: Notice[]): Promise<void> {
  const fresh: Notice[] = [];
  for (const reason of reasons) if (!(await wasNoted(runtime().prisma, test, reason))) fresh.push(reason);
  if (fresh.length === 0) return;

  const by = { id: test.organization_id, user: { id: null, email: "monitor" } };
  await changeOrganization(by.id, async (tx) => {
    const current = await requireTest(tx, by.id, test.id);
    if (!takesCalls(current)) return;
    for (const reason of fresh) await note(tx, current, reason);
    await applyAction(tx, by, current, "pause", {
      details: { automatic: true, ...fresh[0]?.details, text: fresh[0]?.text },
    });
  });
}

async function checkTest(orgId: string, id: string): Promise<void> {
  const { prisma } = runtime();
  const test = await requireTest(prisma, orgId, id);
  const analysis = await analyzeTest(test);
  const { verdict } = analysis;
  const outages = takesCalls(test) || test.rollout_active ? await findOutages(test) : [];

  if (test.goal.auto_pause && takesCalls(test)) await pauseFor(test, pauseReasons(verdict, outages));
  for (const { variant, text } of outages) {
    const event = test.rollout_active ? "rollout.outage" : "test.outage";
    await note(prisma, test, { event, about: [variant], text, details: { variant } });
  }
  if (test.status !== "completed" && DECISIVE.includes(verdict.status)) {
    await note(prisma, test, {
      event: "test.verdict",
      text: verdict.summary,
      details: { status: verdict.status, variant: verdict.variant },
    });
  }
  if ((await readHealth(test)).exclusions.some(({ reason }) => reason === "stream_refused")) {
    await note(prisma, test, {
      event: "test.streams_refused",
      text: "Streamed calls match this test and are being refused.",
    });
  }
  await takeSnapshot(test, analysis);
}

/** Checks each live test that is due. One test's failure does not stop the others. */
export async function checkLiveTests(): Promise<void> {
  const due = await runtime().sql.query<{ id: string; organization_id: string }>(CLAIM, [CHECK_SECONDS]);
  for (const { id, organization_id } of due) {
    await checkTest(organization_id, id).catch((err: unknown) =>
      log.error({ err, testId: id }, "The monitor could not check a test"),
    );
  }
}
