import { DatabaseAway } from "@/lib/db/breaker";
import { log } from "@/lib/system/log";

export type Stop = () => Promise<void>;

/**
 * For work on what one process keeps to itself, which cannot go through the jobs table. Runs `work`
 * again `ms` after each run ends. A run of failures is logged once.
 */
export function repeat(name: string, ms: number, work: () => Promise<unknown>): Stop {
  let running: Promise<void> = Promise.resolve();
  let failing = false;
  let stopped = false;
  const run = async () => {
    try {
      await work();
      failing = false;
    } catch (err) {
      // An outage is logged once, when it begins.
      if (!failing && !(err instanceof DatabaseAway))
        log.warn({ err, work: name }, "Background work failed, and will be tried again");
      failing = true;
    }
    if (!stopped) timer.refresh();
  };
  const timer = setTimeout(() => void (running = run()), ms);
  return () => {
    stopped = true;
    clearTimeout(timer);
    return running;
  };
}
