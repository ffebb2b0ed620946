import { expect, test } from "vitest";
import { stretchesOf } from "./periods";

// Newest first. Nothing matches from 3 to 7.
const PERIODS = [
  [9, 4],
  [8, 2],
  [7, 0],
  [2, 5],
].map(([from, calls]) => ({ from: new Date(from), to: new Date(from + 1), calls }));

test.each([
  { offset: 0, limit: 3, read: [[9, 10, 0, 3]] },
  { offset: 3, limit: 2, read: [[8, 10, 3, 2]] },
  { offset: 4, limit: 2, read: [[8, 9, 0, 2]] },
  {
    offset: 5,
    limit: 100,
    read: [
      [8, 9, 1, 1],
      [2, 3, 0, 5],
    ],
  },
  { offset: 8, limit: 2, read: [[2, 3, 2, 2]] },
  { offset: 11, limit: 2, read: [] },
])("$limit calls after $offset are read from their own periods alone", ({ read, ...paging }) => {
  const stretches = stretchesOf(PERIODS, paging);
  expect(stretches.map(({ from, to, offset, limit }) => [+from, +to, offset, limit])).toEqual(read);
});
