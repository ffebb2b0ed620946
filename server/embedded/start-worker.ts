import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { log } from "@/lib/system/log";
import { packagePath } from "../package-root";

function endProcess(err: unknown): void {
  log.fatal({ err }, "An embedded service died");
  process.exit(1);
}

/** Starts a bundled worker and waits for its first message, which says that it is ready. */
export async function startWorker(
  name: string,
  workerData: unknown,
  onDeath: (error: unknown) => void = endProcess,
): Promise<Worker> {
  const worker = new Worker(packagePath(`dist/${name}.js`), { workerData });
  await once(worker, "message");
  let cause: unknown = new Error(`The thread ${name} ended`);
  return worker.on("error", (error) => (cause = error)).once("exit", () => onDeath(cause));
}
