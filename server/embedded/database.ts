import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import { ROOM_FOR_EMBEDDED } from "@/lib/gateway/outage/upkeep";
import { freeBytes } from "@/lib/system/disk";
import { log } from "@/lib/system/log";
import { dataPath } from "../data-folder";
import { lockFolder } from "./folder-lock";
import { startWorker } from "./start-worker";

/** A socket's path must be short, which neither the data folder nor TMPDIR promises. */
const SOCKETS = "/tmp";
const REOPEN_MS = 1000;
const CLOSE_MS = 30_000;

/** Call it with the data folder locked: any other socket folder of that name was left by a process that was killed. */
async function newSocketFolder(dataDir: string): Promise<string> {
  const prefix = `splitlane-${hash("sha256", dataDir).slice(0, 12)}-`;
  for (const name of await readdir(SOCKETS).catch(() => []))
    if (name.startsWith(prefix))
      await rm(join(SOCKETS, name), { recursive: true, force: true }).catch(() => {});
  return mkdtemp(join(SOCKETS, prefix));
}

/** PGlite in a worker thread, behind a Unix socket that only this user can reach. If its engine stops, it is opened again. */
export async function startEmbeddedDatabase(dataDir: string) {
  const unlock = await lockFolder(dataDir);
  const socketDir = await newSocketFolder(dataDir);
  const socketPath = join(socketDir, ".s.PGSQL.5432");
  let worker: Worker | null = null;
  let reopening = Promise.resolve();
  let stopped = false;

  async function open(): Promise<void> {
    await rm(socketPath, { force: true });
    worker = await startWorker(
      "database-worker",
      { folder: dataPath(dataDir, "database"), socketPath },
      (err) => {
        if (stopped) return;
        log.error({ err }, "The embedded database has stopped, and will be opened again");
        worker = null;
        reopening = reopen();
      },
    );
  }

  async function reopen(): Promise<void> {
    for (let tries = 0; !worker && !stopped;) {
      await sleep(REOPEN_MS);
      try {
        if ((await freeBytes(dataDir)) >= ROOM_FOR_EMBEDDED) await open();
      } catch (err) {
        if (tries++ === 0)
          log.error({ err }, "The embedded database cannot be opened. This is tried every second");
      }
    }
  }

  await open();
  return {
    connection: { host: socketDir, port: 5432, user: "postgres", database: "postgres", ssl: false },
    stop: async () => {
      stopped = true;
      await reopening;
      const closing = worker;
      if (closing) {
        closing.postMessage("close");
        // If it cannot close, the next start recovers it from its log.
        await once(closing, "message", { signal: AbortSignal.timeout(CLOSE_MS) }).catch(() => {});
        await closing.terminate();
      }
      await rm(socketDir, { recursive: true, force: true });
      unlock();
    },
  };
}
