import { CALL_COLUMNS } from "@/lib/call-rows/columns";
import { argumentsOf, arraysOf, type Column, parametersOf } from "@/lib/db/columns";
import type { Sql } from "@/lib/db/sql";
import { type Entry, SETTLEMENT_COLUMNS } from "./entry";

const ENTRY_COLUMNS = { ...CALL_COLUMNS, ...SETTLEMENT_COLUMNS };

/** Fills the `{{…}}` in record_calls.sql. */
export const ENTRY_SQL = {
  entry_parameters: parametersOf(ENTRY_COLUMNS),
  call_columns: Object.keys(CALL_COLUMNS).join(", "),
  call_values: Object.entries<Column>(CALL_COLUMNS)
    .map(([name, { castTo }]) => `unnest(${name})${castTo ? `::${castTo}` : ""}`)
    .join(", "),
};

const RECORD = `SELECT splitlane.record_calls(${argumentsOf(ENTRY_COLUMNS)})`;

/** One statement, which is safe to repeat. */
export async function writeEntries(sql: Sql, entries: Entry[]): Promise<void> {
  const rows = entries.map(({ row }) => row);
  const settlements = entries.map(({ settlement }) => settlement);
  await sql.query(RECORD, [...arraysOf(CALL_COLUMNS, rows), ...arraysOf(SETTLEMENT_COLUMNS, settlements)]);
}
