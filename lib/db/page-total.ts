import type { Paging } from "@/lib/values/fields";
import type { Sql } from "./sql";

/** `from` is the statement from its `FROM` on. */
export async function countOf(sql: Sql, from: string, values: unknown[]): Promise<number> {
  const [row] = await sql.query<{ total: number }>(`SELECT count(*) AS total ${from}`, values);
  return row?.total ?? 0;
}

/**
 * The `total` beside a page of rows. Rows may come or go before they are counted, so the count is never allowed to
 * contradict the page. The last page shows where the list ends, and needs no count at all.
 */
export async function totalBeside(
  rows: unknown[],
  { limit, offset }: Paging,
  count: () => Promise<number>,
): Promise<number> {
  const end = offset + rows.length;
  if (rows.length === limit) return Math.max(end, await count());
  const mayBePastTheEnd = rows.length === 0 && offset > 0;
  return mayBePastTheEnd ? Math.min(offset, await count()) : end;
}
