import { expect, test } from "vitest";
import { defaultRange } from "./ranges";

const NOW = Date.parse("2027-03-10T12:30:30Z");

test.each([
  { created: [], range: "1h" },
  { created: ["2027-03-10T11:31:00Z"], range: "1h" },
  { created: ["2027-03-10T11:30:59Z"], range: "24h" },
  { created: ["2027-03-10T12:00:00Z", "2027-03-09T12:59:00Z"], range: "7d" },
  { created: ["2027-03-03T23:59:00Z"], range: "30d" },
  { created: ["2025-01-01T00:00:00Z"], range: "30d" },
])("keys made at $created open on $range", ({ created, range }) => {
  const keys = created.map((created_at) => ({ created_at }));
  expect(defaultRange(keys, NOW)).toBe(range);
});
