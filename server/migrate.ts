import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type pg from "pg";
import { packagePath } from "./package-root";
import { installRoutines, readRoutines } from "./routines";
import { StartupError } from "./startup-error";

const FOLDER = packagePath("prisma/migrations");

// The same table that Prisma keeps, so that its own tools can read the history.
const CREATE_HISTORY = `
  CREATE SCHEMA IF NOT EXISTS splitlane;
  CREATE TABLE splitlane._prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

export async function knownMigrations(): Promise<string[]> {
  const entries = await readdir(FOLDER, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort();
}

/** Null for a database that Splitlane has never used. */
export async function appliedMigrations(client: pg.ClientBase): Promise<string[] | null> {
  const history = await client.query(
    "SELECT 1 FROM pg_tables WHERE schemaname = 'splitlane' AND tablename = '_prisma_migrations'",
  );
  if (history.rowCount === 0) return null;
  const { rows } = await client.query<{ migration_name: string }>(
    "SELECT migration_name FROM splitlane._prisma_migrations ORDER BY 1",
  );
  return rows.map((row) => row.migration_name);
}

export async function refuseNewer(migrations: string[], what: string): Promise<void> {
  const known = await knownMigrations();
  const unknown = migrations.find((name) => !known.includes(name));
  if (unknown)
    throw new StartupError(
      `${what} comes from a newer Splitlane (it has the migration ${unknown}). Upgrade this one`,
    );
}

const readMigration = (name: string) => readFile(join(FOLDER, name, "migration.sql"), "utf8");

const checksumOf = (sql: string) => createHash("sha256").update(sql).digest("hex");

/** A migration that was edited after it ran would leave the tables other than the code expects. */
async function refuseEdited(client: pg.ClientBase): Promise<void> {
  const { rows } = await client.query<{ name: string; checksum: string }>(
    "SELECT migration_name AS name, checksum FROM splitlane._prisma_migrations ORDER BY 1",
  );
  for (const { name, checksum } of rows) {
    const sql = await readMigration(name);
    // Git may have given a checkout either kind of line end.
    if (!["\n", "\r\n"].some((end) => checksumOf(sql.replace(/\r?\n/g, end)) === checksum))
      throw new StartupError(
        `The migration ${name} is not the one that this database was made with. Put back the original file`,
      );
  }
}

async function apply(client: pg.ClientBase, name: string): Promise<void> {
  const sql = await readMigration(name);
  await client.query(sql);
  await client.query(
    `INSERT INTO splitlane._prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksumOf(sql), name],
  );
}

/** Applies what is missing of `wanted`. Call it in a transaction: processes that start together take turns. */
export async function applyMigrations(client: pg.ClientBase, wanted: string[]): Promise<void> {
  await client.query("SELECT pg_advisory_xact_lock(hashtext('splitlane.migrate'))");
  await client.query("SET LOCAL search_path = splitlane");
  const applied = await appliedMigrations(client);
  if (applied) await refuseNewer(applied, "The database");
  else await client.query(CREATE_HISTORY);
  await refuseEdited(client);
  for (const name of wanted) if (!applied?.includes(name)) await apply(client, name);
}

/** Brings the tables and the functions up to date. Call it in a transaction. */
export async function migrate(client: pg.ClientBase): Promise<void> {
  await applyMigrations(client, await knownMigrations());
  await installRoutines(client, await readRoutines());
}
