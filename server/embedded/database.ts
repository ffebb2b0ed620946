import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { dataPath } from "../data-folder";
import { lockFolder } from "./folder-lock";
import { startWorker } from "./start-worker";

/** PGlite in a worker thread, behind a Unix socket that only this user can reach. */
export async function startEmbeddedDatabase(dataDir: string) {
  const unlock = await lockFolder(dataDir);
  // A socket's path must be short, which neither the data folder nor TMPDIR promises.
  const socketDir = await mkdtemp("/tmp/splitlane-");
  const worker = await startWorker("database-worker", {
    folder: dataPath(dataDir, "database"),
    socketPath: join(socketDir, ".s.PGSQL.5432"),
  });
  return {
    connection: { host: socketDir, port: 5432, user: "postgres", database: "postgres", ssl: false },
    async stop() {
      worker.postMessage("close");
      await once(worker, "message");
      await worker.terminate();
      await rm(socketDir, { recursive: true, force: true });
      unlock();
    },
  };
}
