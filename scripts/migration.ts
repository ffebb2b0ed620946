// Prints the SQL that takes the checked-in migrations to schema.prisma.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openDatabase } from "@/server/database";
import { schemaDiff } from "./schema-diff";

const dataDir = await mkdtemp(join(tmpdir(), "splitlane-migration-"));
const database = await openDatabase({ dataDir, databaseUrl: null });
try {
  const sql = await schemaDiff(database.pool, await readFile("prisma/schema.prisma", "utf8"));
  console.log(sql ?? "-- The migrations already match schema.prisma.");
} finally {
  await database.close();
  await rm(dataDir, { recursive: true });
}
