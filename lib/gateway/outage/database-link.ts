import { Breaker } from "@/lib/db/breaker";
import { type Clock, msAfter } from "@/lib/system/clock";
import { log } from "@/lib/system/log";

/**
 * How a process stands with the database, and what each step of a call does then. Those in the middle
 * column are only as they are for `SPLITLANE_OUTAGE_SECONDS`. After that every call gets 503.
 *
 * | Step              | connected          | cut off                     | catching up                 |
 * | ----------------- | ------------------ | --------------------------- | --------------------------- |
 * | Keys, tests       | Read for each call | The last known              | Read for each call          |
 * | An unknown key    | 401                | 503                         | 401                         |
 * | A frozen test     | Looks the unit up  | Keeps the units known here  | Looks the unit up           |
 * | Budgets, credits  | The database       | A tenth of what was left    | Both must allow it          |
 * | Rate limits       | The database       | Counted in this process     | The database                |
 * | Rows              | Committed          | Spooled                     | Committed                   |
 * | Left-out calls    | Counted            | Counted in memory           | Counted                     |
 * | Feedback          | Queued             | 503                         | 503 if its call is unknown  |
 * | Expired holds     | Released           | Stay                        | Stay                        |
 *
 * A process is catching up from when the database answers again until every process has written what
 * it did meanwhile. Until then the database does not know all that has been spent.
 */
export type LinkState = "connected" | "cut_off" | "catching_up";

/** Processes check in every second, so one that was seen this recently has not been cut off for long. */
const RECENTLY_MS = 3000;
const WAIT_AT_START_MS = 5000;

export interface LinkOptions {
  /** The same after a restart, so that nobody waits for the process that this one replaces. */
  processId: string;
  outageSeconds: number;
}

export class DatabaseLink {
  /** As of the last check-in, no other process still has something to write. */
  othersHaveCaughtUp = false;
  private connectedAt: Date;
  /** When this process last had nothing left to write. A database that answers and then fails again does not move it. */
  private lastContact: Date;
  private isOutageLogged = false;
  /** These two hold the breaker's count of openings at the time, so a new outage undoes them. */
  private caughtUpAfter: number | null = null;
  private settledAfter: number | null = null;

  constructor(
    readonly sql: Breaker,
    private readonly clock: Clock,
    private readonly options: LinkOptions,
  ) {
    this.lastContact = clock.now();
    this.connectedAt = msAfter(this.lastContact, -RECENTLY_MS);
    sql.onOpen = (err) => {
      if (!this.isOutageLogged) log.error({ err }, "The database cannot be reached or written");
      this.isOutageLogged = true;
    };
  }

  get state(): LinkState {
    if (this.sql.isOpen) return "cut_off";
    return this.settledAfter === this.sql.openings ? "connected" : "catching_up";
  }

  /** Whether what this process knows is still young enough to serve by. */
  get mayServeCutOff(): boolean {
    return this.clock.now() < msAfter(this.lastContact, 1000 * this.options.outageSeconds);
  }

  /** Runs `writeBack`, which gives the database all that this process did without it, and says whether it could. */
  async catchUp(writeBack: () => Promise<boolean>): Promise<void> {
    if (this.sql.isOpen) return;
    const { openings } = this.sql;
    if (await writeBack()) this.caughtUpAfter = openings;
  }

  /**
   * Tells the database how this process stands, and closes the breaker if that works. `readMoney` is
   * told whether the database knows all that has been spent.
   */
  async checkIn(readMoney: (isComplete: boolean) => Promise<void>): Promise<void> {
    const { isOpen, openings } = this.sql;
    // The wait for the others starts when the database is back, however long it has been away.
    if (isOpen) this.connectedAt = this.clock.now();
    const caughtUp = !isOpen && this.caughtUpAfter === openings;
    const [row] = await this.sql.evenIfOpen.query<{ behind: boolean; silent: boolean }>(
      "SELECT * FROM splitlane.check_in($1, $2, $3, $4)",
      [this.options.processId, this.clock.now(), caughtUp, this.connectedAt],
    );
    this.othersHaveCaughtUp = !isOpen && !row?.behind && !row?.silent;
    // A process that has seen no outage has likely replaced the silent one, so it waits only a little.
    const hasWaitedEnough =
      openings === 0 &&
      !row?.behind &&
      this.clock.now() > msAfter(this.connectedAt, RECENTLY_MS + WAIT_AT_START_MS);
    if (isOpen) this.sql.close();
    if (caughtUp) this.noteContact();
    const isComplete =
      this.state === "connected" || (caughtUp && (this.othersHaveCaughtUp || hasWaitedEnough));
    await readMoney(isComplete);
    if (isComplete) this.settledAfter = openings;
  }

  private noteContact(): void {
    const now = this.clock.now();
    const seconds = Math.round((now.getTime() - this.lastContact.getTime()) / 1000);
    if (this.isOutageLogged) log.info({ seconds }, "The database is back");
    this.isOutageLogged = false;
    this.lastContact = now;
  }

  /** For a process that ends with nothing left to write. */
  async checkOut(): Promise<void> {
    await this.sql.query("DELETE FROM splitlane.processes WHERE id = $1", [this.options.processId]);
  }
}
