import { expect, test } from "vitest";
import { requestIdAt } from "@/lib/call-rows/ids";
import { msAfter } from "@/lib/system/clock";
import { givesWay } from "./giving-way";

const now = new Date("2026-05-01");
const backlog = { busy_until: msAfter(now, 1), waiting: 4999, oldest: requestIdAt(msAfter(now, -59_999)) };

test.each([
  ["a process is saturated", {}, true],
  ["none ever was", { busy_until: null }, false],
  ["none is any longer", { busy_until: now }, false],
  ["5,000 pairs wait", { waiting: 5000 }, false],
  ["a pair has waited for a minute", { oldest: requestIdAt(msAfter(now, -60_000)) }, false],
  ["nothing waits", { waiting: 0, oldest: null }, false],
])("when %s, whether the judge gives way", (_when, fields, expected) =>
  expect(givesWay({ ...backlog, ...fields }, now)).toBe(expected),
);
