import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseClock } from "@/lib/db/database-clock";
import { isDatabaseDown } from "@/lib/db/errors";
import { sqlOn } from "@/lib/db/sql";
import { ROOM_FOR_EMBEDDED } from "@/lib/gateway/outage/upkeep";
import { Reserve } from "@/lib/gateway/recording/reserve";
import { Spool } from "@/lib/gateway/recording/spool";
import { freeBytes } from "@/lib/system/disk";
import { log } from "@/lib/system/log";
import { dataPath } from "./data-folder";
import { openDatabase } from "./database";
import { openVault } from "./installation";
import { scheduleStandingJobs } from "./jobs";
import type { Settings } from "./settings";
import { reasonOf } from "./startup-error";

const RETRY_MS = 1000;

class DiskFull extends Error {}

async function open(settings: Settings) {
  if (!settings.databaseUrl && (await freeBytes(settings.dataDir)) < ROOM_FOR_EMBEDDED)
    throw new DiskFull(`The disk of ${settings.dataDir} is full`);
  const database = await openDatabase(settings);
  try {
    const sql = sqlOn(database.pool);
    const vault = await openVault(sql, settings);
    const databaseClock = new DatabaseClock(sql);
    await databaseClock.synchronize();
    await scheduleStandingJobs(sql, databaseClock);
    const folder = dataPath(settings.dataDir, "spool");
    const spool = new Spool(folder, database.embedded ? await Reserve.open(folder) : null);
    return { database, sql, vault, databaseClock, spool };
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Opens the database, the vault and the spool. It waits through an outage, and calls `onWait` each time that it has to. */
export async function openStorage(settings: Settings, onWait: () => void): ReturnType<typeof open> {
  for (let tries = 1; ; tries++) {
    try {
      return await open(settings);
    } catch (err) {
      if (!(err instanceof DiskFull || (settings.databaseUrl && isDatabaseDown(err)))) throw err;
      if (tries === 1) log.warn({ reason: reasonOf(err) }, "Waiting for the database");
      onWait();
      await sleep(RETRY_MS);
    }
  }
}
