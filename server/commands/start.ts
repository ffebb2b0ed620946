import { log } from "@/lib/system/log";
import { readSettings } from "../settings";
import { type Running, start, type StartOptions } from "../start";
import { StartupError } from "../startup-error";
import type { Arguments } from "./command";

/** npm passes on the terminal's Ctrl-C, which has reached us already. */
const SAME_SIGNAL_MS = 500;

/** Serves until a signal comes, then finishes what is under way. A second signal ends the process at once. */
export async function serveUntilSignal(running: Pick<Running, "stop">): Promise<void> {
  await new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  log.info("Stopping once the open calls have finished");
  setTimeout(
    () => process.on("SIGINT", () => process.exit(1)).on("SIGTERM", () => process.exit(1)),
    SAME_SIGNAL_MS,
  );
  await running.stop();
}

function onlyOption(value: Arguments["values"][string]): StartOptions["only"] {
  if (value === undefined) return null;
  const only = String(value).trim().toLowerCase();
  if (only !== "gateway" && only !== "dashboard") throw new StartupError("--only takes gateway or dashboard");
  return only;
}

export async function run({ values }: Arguments): Promise<void> {
  const settings = readSettings(process.env);
  const only = onlyOption(values.only);
  const running = await start(settings, { only, dev: values.dev === true });

  console.log(`Splitlane${only ? ` (${only} only)` : ""} is listening on ${settings.host}:${running.port}`);
  if (only !== "gateway") console.log(`  Dashboard  ${running.appUrl}`);
  if (only !== "dashboard") console.log(`  Gateway    ${running.appUrl}/v1`);
  if (running.setupUrl) console.log(`\nCreate the first account at\n  ${running.setupUrl}`);
  await serveUntilSignal(running);
}
