// Loaded into a server that outlives its test file. Its standard input ends when the test worker does.
import { isMainThread } from "node:worker_threads";

if (isMainThread)
  process.stdin
    .on("end", () => process.exit())
    .resume()
    .unref();
