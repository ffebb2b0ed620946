import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { log } from "@/lib/system/log";
import { packagePath } from "../package-root";

/** Starts a bundled worker and waits for its first message, which says that it is ready. */
export async function startWorker(name: string, workerData: unknown): Promise<Worker> {
  const worker = new Worker(packagePath(`dist/${name}.js`), { workerData });
  await once(worker, "message");
  worker.on("error", (err) => {
    log.fatal({ err, worker: name }, "An embedded service died");
    process.exit(1);
  });
  return worker;
}
