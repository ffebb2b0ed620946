// A request's id is a version 7 UUID, which starts with the millisecond of its `created_at`.
// So the primary key is the time index too. A shadow test's copy has the time at which it was queued, which can be earlier.
import { randomUUID } from "node:crypto";

function timePrefix(at: Date): string {
  // In two parts, since V8 spells small integers much faster than large ones.
  const [high, low] = [Math.floor(at.getTime() / 0x10000), at.getTime() % 0x10000];
  return `${high.toString(16).padStart(8, "0")}-${low.toString(16).padStart(4, "0")}`;
}

export const requestIdAt = (at: Date): string => `${timePrefix(at)}-7${randomUUID().slice(15)}`;

/** Sorts before every id of that moment, and after every earlier one. */
export const firstIdAt = (at: Date): string => `${timePrefix(at)}-0000-0000-000000000000`;

export const timeOfId = (id: string): Date => new Date(parseInt(id.slice(0, 13).replace("-", ""), 16));
