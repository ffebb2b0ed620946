// Prints the SQL that takes the checked-in migrations to schema.prisma.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { startEmbeddedDatabase } from "@/server/embedded/database";
import { applyMigrations, knownMigrations } from "@/server/migrate";
import { inTransaction } from "@/server/transaction";
import { schemaDiff } from "./schema-diff";

const dataDir = await mkdtemp(join(tmpdir(), "splitlane-migration-"));
const embedded = await startEmbeddedDatabase(dataDir);
const pool = new pg.Pool({ ...embedded.connection, max: 1 });
try {
  // The migrations alone: the SQL functions may already name the columns that are still to be added.
  const client = await pool.connect();
  await inTransaction(client, async () => applyMigrations(client, await knownMigrations())).finally(() =>
    client.release(),
  );
  const sql = await schemaDiff(pool, await readFile("prisma/schema.prisma", "utf8"));
  console.log(sql ?? "-- The migrations already match schema.prisma.");
} finally {
  await pool.end();
  await embedded.stop();
  await rm(dataDir, { recursive: true });
}
