import type { Sql } from "@/lib/db/sql";

/** Brings an organization's totals up to date with every call that was committed before now. */
export async function foldTotals(sql: Sql, orgId: string): Promise<void> {
  const [pending] = await sql.query<{ last: number | null }>(
    "SELECT max(id) AS last FROM splitlane.pending_batches WHERE organization_id = $1",
    [orgId],
  );
  let more = pending?.last != null;
  while (more) {
    const [page] = await sql.query<{ more: boolean }>("SELECT splitlane.fold_totals($1, $2, $3) AS more", [
      orgId,
      pending?.last,
      sql.pageRows,
    ]);
    more = page?.more ?? false;
  }
}

/** Keeps the backlog short, so that a read never has much to fold. */
export async function foldAllTotals(sql: Sql): Promise<void> {
  const waiting = await sql.query<{ id: string }>(
    `SELECT id FROM splitlane.organizations o
     WHERE (SELECT max(p.id) FROM splitlane.pending_batches p WHERE p.organization_id = o.id) IS NOT NULL`,
  );
  for (const { id } of waiting) await foldTotals(sql, id);
}
