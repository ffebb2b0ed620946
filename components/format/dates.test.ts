import { expect, test } from "vitest";
import { formatBucket, formatRelative } from "./dates";

const now = new Date(2026, 5, 15, 12).getTime();

test.each([
  [-20_000, "just now"],
  [5_000, "just now"],
  [-300_000, "5m ago"],
  [-7_200_000, "2h ago"],
  [7 * 86_400_000 - 1000, "in 7d"],
  [-45 * 86_400_000, "May 1, 2026"],
])("%d ms from now reads %s", (offsetMs, text) => {
  expect(formatRelative(now + offsetMs, now)).toBe(text);
});

test("a day bucket keeps its UTC date, and shorter buckets use the local clock", () => {
  expect(formatBucket("2026-03-01T00:00:00Z", "day")).toBe("Mar 1");
  expect(formatBucket(new Date(2026, 2, 1, 0, 5), "minute")).toBe("00:05");
});
