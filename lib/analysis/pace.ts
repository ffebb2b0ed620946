import { stateOf } from "@/lib/ab-tests/lifecycle";
import type { TestRow } from "@/lib/ab-tests/rows";
import { GRAIN_MS } from "@/lib/analytics/schema";
import { sumOf } from "@/lib/totals/variant-totals";
import type { AnalysisInput } from "./analysis";
import type { Evidence } from "./evidence";

const DAYS_IN_A_MONTH = 30;

/** The time between two moments in which the test took calls. */
function activeMs(from: number, to: number, test: TestRow, switches: Evidence["switches"]): number {
  // A period that took over from a stopped one begins stopped.
  const beginsStopped =
    test.previous_test_id !== null &&
    (switches[0] ? switches[0].action === "start" : stateOf(test) === "paused");
  let since: number | null = beginsStopped ? null : from;
  let total = 0;
  for (const { action, at } of switches) {
    const moment = Math.min(Math.max(Date.parse(at), from), to);
    if (since !== null) total += moment - since;
    since = action === "pause" ? null : moment;
  }
  return total + (since === null ? 0 : to - since);
}

/** How long the test has run and how fast its traffic comes. Time spent paused counts toward neither. */
export function paceOf(
  test: TestRow,
  evidence: Evidence,
  now: number,
): Omit<AnalysisInput, "goal" | "metrics" | "variants"> {
  const { earlier, recent_calls, recent_since, switches } = evidence;
  const end = test.completed_at?.getTime() ?? now;
  const start = test.started_at?.getTime() ?? end;
  const activeSince = (since: number) => activeMs(since, end, test, switches);
  const perDay = (count: number, since: number, leastMs = 0) => {
    const spanMs = Math.max(activeSince(since), leastMs);
    return spanMs > 0 ? (count * GRAIN_MS.day) / spanMs : null;
  };

  const units = sumOf(evidence.variants, (row) => row.units);
  const keyedCalls = sumOf(evidence.variants, (row) => (row.unkeyed ? 0 : row.calls));
  const newUnitsPerDay = earlier
    ? perDay(units - earlier.units, Date.parse(earlier.taken_at))
    : perDay(units, start);
  // A burst in a test's first seconds, stretched over a month, would promise a fortune.
  const callsPerDay =
    recent_calls > 0 ? perDay(recent_calls, recent_since?.getTime() ?? start, GRAIN_MS.hour) : null;
  const callsPerMonth = callsPerDay && callsPerDay * DAYS_IN_A_MONTH;
  return {
    hoursRunning: activeSince(start) / GRAIN_MS.hour,
    newUnitsPerDay: test.status === "running" ? newUnitsPerDay : 0,
    callsPerMonth,
    // As many units as would make that many calls, at the calls a unit has made in the test.
    unitsPerMonth: callsPerMonth && keyedCalls ? (callsPerMonth * units) / keyedCalls : null,
  };
}
