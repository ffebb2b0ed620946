import { expect, test } from "vitest";
import { paceOf } from "./pace";

const HOUR = 3_600_000;
const at = (hours) => new Date(hours * HOUR);

function paceAfter(hours, switches, fields = {}) {
  const running = {
    status: "running",
    started_at: at(0),
    completed_at: null,
    previous_test_id: null,
    ...fields,
  };
  const evidence = {
    variants: [{ units: 100, calls: 1000, unkeyed: false }],
    recent_calls: 1000,
    recent_since: at(0),
    earlier: null,
    switches: switches.map(([action, hour]) => ({ action, at: at(hour).toISOString() })),
  };
  return paceOf(running, evidence, hours * HOUR);
}

test("a day of 1,000 calls is 30,000 a month", () => {
  expect(paceAfter(24, [["start", 0]])).toEqual({
    hoursRunning: 24,
    newUnitsPerDay: 100,
    callsPerMonth: 30_000,
    unitsPerMonth: 3000,
  });
});

test("the calls of the first minutes count as one hour's", () => {
  expect(paceAfter(0.01, [["start", 0]]).callsPerMonth).toBe(720_000);
});

test("a pause neither lowers the pace nor counts toward the minimum run", () => {
  const switches = [
    ["start", 0],
    ["pause", 12],
    ["start", 60],
  ];
  expect(paceAfter(72, switches)).toMatchObject({ hoursRunning: 24, callsPerMonth: 30_000 });
  expect(paceAfter(48, switches.slice(0, 2), { status: "paused" })).toMatchObject({
    hoursRunning: 12,
    callsPerMonth: 60_000,
  });
});

test("a period that began paused has run only since it was started", () => {
  expect(paceAfter(30, [["start", 24]], { previous_test_id: "earlier" }).hoursRunning).toBe(6);
  expect(paceAfter(30, [], { previous_test_id: "earlier" }).hoursRunning).toBe(30);
});
