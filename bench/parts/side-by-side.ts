import { bodies, compare } from "../load";
import { startBareProxy, startPortkey, startProvider } from "../peers";
import { atLeast, atMost, printLoad, ratios } from "../report";
import { KEYS, splitlaneTarget, startInstallation } from "../splitlane";

async function buffered(targets, options) {
  const results = await compare(targets, options);
  const [bare, splitlane, portkey, metered] = results.slice(-4);
  printLoad("Buffered calls, 64 connections", results);
  atLeast("Buffered calls a second, against Portkey", ratios("perSecond", splitlane, portkey), 5);
  atLeast("The same, against the bare proxy", ratios("perSecond", splitlane, bare), 0.4);
  atLeast("With a credit balance and key budgets, against Portkey", ratios("perSecond", metered, portkey), 3);
  atMost("p99 at 64 connections, against Portkey", ratios("p99", splitlane, portkey), 1 / 3);
  return { splitlane, portkey };
}

async function oneConnection(targets) {
  const results = await compare(targets, { connections: 1, seconds: 5 });
  const [direct, , splitlane, portkey] = results;
  const added = ({ rounds }) => ({
    rounds: rounds.map(({ p50 }, index) => ({ p50: p50 - direct.rounds[index].p50 })),
  });
  printLoad("Buffered calls, one connection", results);
  atMost(
    "Added p50 on one connection, against Portkey",
    ratios("p50", added(splitlane), added(portkey)),
    1.5,
  );
}

async function streams(targets) {
  const results = await compare(targets, { bodyOf: bodies({ stream: true }), seconds: 5 });
  const [, , splitlane, portkey] = results;
  printLoad("Streams of 50 chunks, 64 connections", results);
  atLeast("Streams a second, against Portkey", ratios("perSecond", splitlane, portkey), 3);
}

/** Splitlane beside a direct call, a bare proxy and Portkey. */
export async function sideBySide({ quick }) {
  const provider = await startProvider();
  const [bare, portkey, installation] = await Promise.all([
    startBareProxy(provider),
    startPortkey(provider),
    startInstallation(),
  ]);
  const keyCount = quick ? 100 : KEYS;
  const splitlane = await splitlaneTarget("Splitlane", installation, provider, { keyCount });
  const metered = await splitlaneTarget("Splitlane, metered", installation, provider, {
    metered: true,
    keyCount,
  });

  // Each target runs next to those that it is compared with.
  const gateways = [bare, splitlane, portkey];
  if (quick) return buffered([...gateways, metered], { warmUp: 5, seconds: 4, rounds: 1 });
  const loaded = await buffered([provider, ...gateways, metered], { seconds: 15 });
  atMost("Memory under load, against Portkey", ratios("megabytes", loaded.splitlane, loaded.portkey), 0.7);
  await oneConnection([provider, ...gateways]);
  await streams([provider, ...gateways]);
}
