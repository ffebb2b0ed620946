import { existsSync, fsyncSync } from "node:fs";
import { readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";
import { flushToDisk } from "@/lib/system/durable-file";

const { folder, socketPath } = workerData as { folder: string; socketPath: string };

/** Built aside and moved into place, so that a crash never leaves half a database. */
async function create(): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  const files = await readdir(draft, { recursive: true });
  await Promise.all([".", ...files].map((file) => flushToDisk(join(draft, file))));
  await rename(draft, folder);
  await flushToDisk(dirname(folder));
}

interface MountedFolder {
  stream_ops: { fsync?: (stream: { nfd?: number }) => number };
}

/** PGlite starts with flushing off, and its file system ignores fsync. Both are turned on here. */
async function openDurably(): Promise<PGlite> {
  const startParams = [
    ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
    "-c",
    "wal_sync_method=fsync",
    // How much of its log a checkpoint keeps for reuse.
    ...["-c", "min_wal_size=64MB", "-c", "max_wal_size=128MB"],
  ];
  const db = await PGlite.create(folder, { startParams });
  const [setting] = (await db.query<{ data_directory: string }>("SHOW data_directory")).rows;
  const mounted = db.Module.FS.lookupPath(setting?.data_directory ?? "", {}).node as unknown as MountedFolder;
  mounted.stream_ops.fsync = (stream) => {
    if (stream.nfd !== undefined) fsyncSync(stream.nfd);
    return 0;
  };
  await db.exec("SET TIME ZONE 'UTC'");
  return db;
}

/** The parts of PGlite that run one message. An ordinary SQL error leaves its main loop with the status named here. */
interface Engine {
  POSTGRES_MAIN_LONGJMP: number;
  Module: { _PostgresMainLoopOnce: () => void };
}

/** PGlite ignores a panic, and goes on with an engine that is beyond use or spins for ever. So the worker ends at once. */
function endOnPanic({ Module, POSTGRES_MAIN_LONGJMP }: Engine): void {
  const runOnce = Module._PostgresMainLoopOnce;
  Module._PostgresMainLoopOnce = () => {
    try {
      runOnce();
    } catch (error) {
      if ((error as { status?: number }).status === POSTGRES_MAIN_LONGJMP) throw error;
      process.exit(1);
    }
  };
}

if (!existsSync(folder)) await create();
const db = await openDurably();
endOnPanic(db as unknown as Engine);
// The pool has one connection, but may open its next before the server has seen the last one close.
const server = new PGLiteSocketServer({ db, path: socketPath, maxConnections: 8 });
await server.start();

async function close(): Promise<void> {
  await server.stop();
  await db.close();
  parentPort?.postMessage("closed");
}

parentPort?.once("message", () => void close());
parentPort?.postMessage("ready");
