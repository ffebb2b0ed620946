import type { Clock } from "@/lib/system/clock";
import type { Sql } from "./sql";

/** A smaller difference is left alone, so that the clock does not jitter. */
const TOLERANCE_MS = 250;

/** This machine's clock, corrected to the database's. So all processes agree on the time of a call or a job. */
export class DatabaseClock implements Clock {
  private offsetMs = 0;

  constructor(private readonly sql: Sql) {}

  now(): Date {
    return new Date(Date.now() + this.offsetMs);
  }

  async synchronize(): Promise<void> {
    const sent = Date.now();
    const [row] = await this.sql.query<{ now: Date }>("SELECT clock_timestamp() AS now");
    if (!row) return;
    // The database read its clock at some moment between the question and the answer.
    const least = row.now.getTime() - Date.now();
    const most = row.now.getTime() - sent;
    if (this.offsetMs < least - TOLERANCE_MS) this.offsetMs = least;
    if (this.offsetMs > most + TOLERANCE_MS) this.offsetMs = most;
  }
}
