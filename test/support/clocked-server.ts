// `splitlane start` with a clock that the parent process can move. It is bundled as dist/script-clocked-server.js.
import { parseArgs } from "node:util";
import { serveUntilSignal } from "@/server/commands/start";
import { readSettings } from "@/server/settings";
import { start } from "@/server/start";

Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });

let aheadMs = Number(process.env.CLOCK_AHEAD_MS);
const clock = { now: () => new Date(Date.now() + aheadMs) };
const { values } = parseArgs({ options: { only: { type: "string" } }, allowPositionals: true });
const settings = readSettings(process.env);
const running = await start(settings, { only: values.only ?? null, dev: false, clock });

process.on("message", async (message) => {
  ({ aheadMs } = message);
  await running.jobs.runAllDue();
  process.send("done");
});
console.log(`Splitlane is listening on ${settings.host}:${running.port}`);
await serveUntilSignal(running);
process.exit(0);
