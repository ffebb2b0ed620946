import { isOrganizationLocked, isBadData } from "./errors";
import type { Sql } from "./sql";

/** The breaker is open, so the statement was not sent, or its answer is no longer waited for. */
export class DatabaseAway extends Error {}

/** One for all, since making an error for each call would be most of a refusal's work. */
const AWAY = new DatabaseAway("The database cannot be reached or written");

/**
 * Stands between calls and the database. The first statement that fails or takes too long opens it. From
 * then on every statement fails at once with `DatabaseAway`, until someone has checked and closes it.
 */
export class Breaker implements Sql {
  isOpen = false;
  /** How often it has opened. */
  openings = 0;
  /** Is told why, each time. */
  onOpen: ((cause: unknown) => void) | null = null;
  readonly pageRows: number;
  private readonly waiting = new Set<(error: Error) => void>();

  /** For finding out whether the database is back. A failure opens the breaker all the same. */
  readonly evenIfOpen: Sql;

  constructor(
    private readonly sql: Sql,
    private readonly deadlineMs: number,
    private readonly dropConnections: () => void,
  ) {
    this.pageRows = sql.pageRows;
    this.evenIfOpen = { pageRows: sql.pageRows, query: (text, values) => this.send(text, values) };
  }

  query<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.isOpen ? Promise.reject(AWAY) : this.send(text, values);
  }

  /** Other connections, whose statements are given up when the breaker opens but never open it. */
  watching(sql: Sql): Sql {
    return {
      pageRows: sql.pageRows,
      query: <Row>(text: string, values?: unknown[]) =>
        new Promise<Row[]>((resolve, reject) => {
          if (this.isOpen) return reject(AWAY);
          this.waiting.add(reject);
          sql
            .query<Row>(text, values)
            .finally(() => this.waiting.delete(reject))
            .then(resolve, reject);
        }),
    };
  }

  close(): void {
    this.isOpen = false;
  }

  private send<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      // A statement that an earlier opening gave up on is no longer in the set, and its fate changes nothing.
      const fail = (cause: unknown) => {
        if (!this.waiting.delete(reject)) return;
        if (isBadData(cause) || isOrganizationLocked(cause)) return reject(cause);
        this.open(cause);
        reject(AWAY);
      };
      // If this process was the one that stalled, the answer is there already, and is read before the immediate.
      const deadline = setTimeout(
        () => setImmediate(() => fail(new Error(`The database did not answer within ${this.deadlineMs} ms`))),
        this.deadlineMs,
      );
      this.waiting.add(reject);
      this.sql.query<Row>(text, values).then(
        (rows) => {
          clearTimeout(deadline);
          this.waiting.delete(reject);
          resolve(rows);
        },
        (cause: unknown) => {
          clearTimeout(deadline);
          fail(cause);
        },
      );
    });
  }

  private open(cause: unknown): void {
    if (this.isOpen) return;
    this.isOpen = true;
    this.openings++;
    for (const reject of this.waiting) reject(AWAY);
    this.waiting.clear();
    this.dropConnections();
    this.onOpen?.(cause);
  }
}

/** Whether a statement failed for a lasting cause, which is logged once where it is first met and not for each call. */
export const isLoggedOnce = (error: unknown): boolean =>
  error instanceof DatabaseAway || isOrganizationLocked(error);
