import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Batcher } from "@/lib/db/batcher";
import { stringifyExact } from "@/lib/json/exact-json";
import type { Checked, CheckSchema, SchemaTask } from "@/lib/quality/checks/schema-check";
import { log } from "@/lib/system/log";
import { packagePath } from "./package-root";

const REST_MS = 50;
const MAX_TASK_LENGTH = 2 * 1024 * 1024;
const MAX_WAITING_LENGTH = 32 * 1024 * 1024;
/** What a waiting check keeps alive beside its own text. */
const LENGTH_PER_TASK = 4096;

/** Checks schemas on a thread of their own, which starts when the first one comes. */
export function schemaChecker(): CheckSchema {
  let worker: Worker | null = null;
  let waitingLength = 0;
  const batcher = new Batcher(async (tasks: SchemaTask[]) => {
    worker ??= new Worker(packagePath("dist/schema-worker.js"), {
      resourceLimits: { maxOldGenerationSizeMb: 256 },
    }).on("error", (err) => {
      log.warn({ err }, "The thread that checks schemas ended, and will be started again");
      worker = null;
    });
    worker.ref();
    worker.postMessage(tasks);
    const [results] = (await once(worker, "message")) as [(Checked | null)[]];
    // An idle thread must not keep the process alive.
    worker?.unref();
    return results;
  }, REST_MS);

  return async (schema, text) => {
    const task: SchemaTask = [stringifyExact(schema), text];
    const length = LENGTH_PER_TASK + task[0].length + text.length;
    if (length > MAX_TASK_LENGTH || waitingLength + length > MAX_WAITING_LENGTH) return null;
    waitingLength += length;
    return batcher
      .submit(task)
      .catch(() => null)
      .finally(() => (waitingLength -= length));
  };
}
