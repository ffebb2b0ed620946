import { rmSync } from "node:fs";
import { afterAll, beforeAll } from "vitest";
import { sqlOn } from "@/lib/db/sql";
import { openDatabase } from "@/server/database";
import { withEmptyDatabase } from "./embedded-folder";
import { databaseEnv } from "./product";
import { scratchFolder } from "./server";

/** A migrated database with no server on it, for the enclosing suite: what `openDatabase` gives, and `sql`, `url` and `dataDir`. */
export function useDatabase(kind) {
  const database = {};
  beforeAll(async () => {
    const dataDir = scratchFolder();
    if (kind === "embedded") await withEmptyDatabase(dataDir);
    const url = (await databaseEnv(kind)).DATABASE_URL ?? null;
    const opened = await openDatabase({ dataDir, databaseUrl: url });
    Object.assign(database, opened, { sql: sqlOn(opened.pool), url, dataDir });
  });
  afterAll(async () => {
    await database.close?.();
    rmSync(database.dataDir, { recursive: true });
  });
  return database;
}

/** A clock that stands still until it is moved. */
export function stoppedClock(start = Date.UTC(2030, 0)) {
  let ms = start;
  return { now: () => new Date(ms), advance: (by) => void (ms += by) };
}
