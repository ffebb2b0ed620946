import type { Gateway } from "@/lib/gateway/gateway";
import { repeat, type Stop } from "@/lib/jobs/repeat";

const EVERY_MS = 1000;

/** Brings the gateway in step with the database, and keeps it there. */
export async function startUpkeep(
  gateway: Gateway,
  { dataDir, servesCalls }: { dataDir: string; servesCalls: boolean },
): Promise<Stop> {
  const { upkeep } = gateway;
  // Each has a timer of its own, so that a long replay or a locked table holds up none of the others.
  const steps = {
    disk: () => upkeep.checkDisk(dataDir),
    "check-in": () => upkeep.checkIn(),
    spool: () => upkeep.writeBack(),
    // A dashboard reads a key only when its playground needs one.
    keys: async () => servesCalls && (await gateway.keepUp()),
  };
  // The second check-in says that the spool is replayed. A step that fails here is tried again, and logged, by its timer.
  for (const step of [...Object.values(steps), steps["check-in"]]) await step().catch(() => {});
  const timers = Object.entries(steps).map(([name, step]) => repeat(name, EVERY_MS, step));
  return async () => void (await Promise.all(timers.map((stop) => stop())));
}
