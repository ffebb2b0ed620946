import { setImmediate as nextTurn } from "node:timers/promises";
import { NIL } from "uuid";
import type { Sql } from "@/lib/db/sql";
import type { TestRow } from "@/lib/stored-tests/rows";
import { plainDollars } from "@/lib/values/money";

const MAX_PAGE_ROWS = 250;
/** Calls may share the process, and get a turn after this many rows. */
const ROWS_IN_A_TURN = 25;
/** Makes spreadsheets read the file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** Dollars are written with all their digits, which a number's own text (9.4e-8) would not do. */
export class Dollars {
  constructor(readonly nanos: number) {}
}

export interface Table<Row> {
  header: string[];
  /** Takes the organization, the test, the cursor of the last row read, and a limit. */
  pageSql: string;
  cells(row: Row): unknown[];
}

export type Cursored = { cursor: string };

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** Some spreadsheets also split at a semicolon or a tab. */
const NEEDS_QUOTES = /[",\r\n;\t]/;

const quoted = (text: string) => (NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function csvCell(value: unknown): string {
  if (value === null || value === undefined) return "";
  // Only text is guarded against being run as a formula: a negative number stays a number.
  if (typeof value === "string") return quoted(FORMULA.test(value) ? `'${value}` : value);
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  return value instanceof Dollars ? plainDollars(value.nanos) : quoted(JSON.stringify(value));
}

/** One line of RFC 4180. It is written by hand because csv-stringify takes four times as long. */
export const csvLine = (cells: unknown[]): string => `${cells.map(csvCell).join(",")}\r\n`;

/** One short query for each page, and at most one page ahead of the reader, so that calls never wait long. */
export function csvStream<Row extends Cursored>(
  sql: Sql,
  test: TestRow,
  table: Table<Row>,
): ReadableStream<Uint8Array> {
  const limit = Math.min(sql.pageRows, MAX_PAGE_ROWS);
  function pageAfter(cursor: string): Promise<Row[]> {
    const page = sql.query<Row>(table.pageSql, [test.organization_id, test.id, cursor, limit]);
    // A failure is met when the page is awaited. If the reader has left by then, it is of no interest.
    page.catch(() => {});
    return page;
  }
  let next = pageAfter(NIL);
  return new ReadableStream({
    start: (controller) => controller.enqueue(Buffer.from(BYTE_ORDER_MARK + csvLine(table.header))),
    async pull(controller) {
      const rows = await next;
      const last = rows.at(-1);
      if (!last) return controller.close();
      next = pageAfter(last.cursor);
      let text = "";
      for (const [index, row] of rows.entries()) {
        if (index % ROWS_IN_A_TURN === 0) await nextTurn();
        text += csvLine(table.cells(row));
      }
      controller.enqueue(Buffer.from(text));
    },
  });
}
