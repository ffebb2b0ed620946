import type { Sql } from "@/lib/db/sql";
import type { Gateway } from "@/lib/gateway/gateway";
import { foldAllTotals } from "@/lib/totals/fold";
import { pruneTotals } from "@/lib/totals/prune";
import { repeat, type Stop } from "./repeat";

/** Tables whose rows come and go all the time. */
const CHURNING =
  "splitlane.pending_batches, splitlane.holds, splitlane.key_meters, splitlane.organization_billing";

/** PGlite has no autovacuum. This takes the one table that most needs it, by the same rule of thumb. */
async function vacuumEmbedded(sql: Sql): Promise<void> {
  const [table] = await sql.query<{ name: string; dead: boolean }>(
    `SELECT relid::regclass::text AS name, n_dead_tup > 1000 + n_live_tup / 5 AS dead FROM pg_stat_user_tables
     WHERE schemaname = 'splitlane' AND greatest(n_dead_tup, n_mod_since_analyze / 2) > 1000 + n_live_tup / 5
     ORDER BY n_dead_tup DESC LIMIT 1`,
  );
  if (table) await sql.query(`${table.dead ? "VACUUM (ANALYZE)" : "ANALYZE"} ${table.name}`);
}

/** The background work that every process shares. */
export function startUpkeep(sql: Sql, gateway: Gateway, embedded: boolean): Stop[] {
  return [
    repeat("holds and spool", 2000, () => gateway.tend()),
    // A larger fold is cheaper for each call, but on the embedded database calls wait behind it.
    repeat("totals", embedded ? 1000 : 15_000, () => foldAllTotals(sql)),
    // Autovacuum comes once a minute at best, by when these hold little but dead rows.
    repeat("vacuum", 15_000, async () => {
      await sql.query(`VACUUM (SKIP_LOCKED, TRUNCATE false) ${CHURNING}`);
      if (embedded) await vacuumEmbedded(sql);
    }),
    repeat("pruning", 60_000, async () => {
      await pruneTotals(sql);
      await sql.query(
        "DELETE FROM splitlane.throttles WHERE used_at[cardinality(used_at)] < now() - interval '1 hour'",
      );
    }),
  ];
}
