// The judge's queue is in the database, so it can wait while real calls need the processor. It waits for a burst, and
// never for longer.
import { timeOfId } from "@/lib/call-rows/ids";

/** While this many pairs wait, no further calls are drawn. */
export const MOST_WAITING = 10_000;
/** The rest of the queue is for a judge that is slower than the calls come. */
export const MOST_PUT_OFF = MOST_WAITING / 2;
export const LONGEST_PUT_OFF_MS = 60_000;
/** How long one report of saturation counts. */
export const BUSY_FOR_MS = 1000;

export interface Backlog {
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
