import { setTimeout as sleep } from "node:timers/promises";
import { inParallel } from "../test/support/wait";
import { Connection } from "./connection";
import { bodies, call } from "./load";

const PAUSE_MS = 20;

/** Keeps a few small calls going, to see how they fare. Gives the function that stops them and returns their latencies. */
export function startTrickle(target, connections) {
  const latencies = [];
  const bodyOf = bodies();
  let running = true;
  const calling = inParallel(connections, connections, async () => {
    const client = new Connection(target.url);
    for (; running; await sleep(PAUSE_MS)) {
      const sent = performance.now();
      await call(client, target, latencies.length, bodyOf(latencies.length));
      latencies.push(performance.now() - sent);
    }
    client.close();
  });
  // A failure is reported when the calls are stopped.
  calling.catch(() => {});
  return () => {
    running = false;
    return calling.then(() => latencies);
  };
}
