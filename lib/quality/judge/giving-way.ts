// The judge's queue is in the database, so the judge can pause while a burst of real calls needs the processor.
// If the load lasts, the queue grows too long or too old, and the judge goes on.
import { timeOfId } from "@/lib/call-rows/ids";

/** While this many pairs wait, no further calls are drawn. */
export const MOST_WAITING = 10_000;
/** Pausing may fill only half of the queue, which leaves room for a judge that then falls behind the calls. */
export const MOST_PUT_OFF = MOST_WAITING / 2;
const LONGEST_PUT_OFF_MS = 60_000;
/** How long one report of saturation counts. */
export const BUSY_FOR_MS = 1000;

export interface Backlog {
  /** Until then, a process that serves the test's calls counts as saturated. */
  busy_until: Date | null;
  waiting: number;
  /** The id of the oldest pair that waits. */
  oldest: string | null;
}

export const givesWay = ({ busy_until, waiting, oldest }: Backlog, now: Date): boolean =>
  busy_until !== null &&
  busy_until > now &&
  waiting < MOST_PUT_OFF &&
  oldest !== null &&
  now.getTime() - timeOfId(oldest).getTime() < LONGEST_PUT_OFF_MS;
