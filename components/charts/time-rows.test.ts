import { expect, test } from "vitest";
import { timeRows } from "./time-rows";

const series = [
  [
    { time: "2026-03-04T00:00:00Z", value: 4 },
    { time: "2026-03-01T00:00:00Z", value: null },
  ],
  [{ time: "2026-03-02T00:00:00Z", value: 2 }],
];
const values = (rows) => rows.map((row) => row.points.map((point) => point.value));

test("a bucket without a point is a gap", () => {
  expect(values(timeRows(series, "day", null))).toEqual([
    [null, null],
    [null, 2],
    [null, null],
    [4, null],
  ]);
});

test("counts fill quiet buckets with zero, but an unknown value stays unknown", () => {
  expect(values(timeRows(series, "day", 0))).toEqual([
    [null, 0],
    [0, 2],
    [0, 0],
    [4, 0],
  ]);
});

test("no points give no rows", () => {
  expect(timeRows([[]], "hour", 0)).toEqual([]);
});
