import { bodies, compare } from "../load";
import { startBareProxy, startPortkey, startProvider } from "../peers";
import { atLeast, atMost, printLoad } from "../report";
import { KEYS, splitlaneTarget, startInstallation } from "../splitlane";

/** Splitlane beside a direct call, a bare proxy and Portkey. */
export async function sideBySide({ quick }) {
  const provider = await startProvider();
  const [bareProxy, portkeyPeer, installation] = await Promise.all([
    startBareProxy(provider),
    startPortkey(provider),
    startInstallation(),
  ]);
  const keyCount = quick ? 100 : KEYS;
  const gateways = [
    bareProxy,
    portkeyPeer,
    await splitlaneTarget("Splitlane", installation, provider, { keyCount }),
  ];
  const metered = await splitlaneTarget("Splitlane, metered", installation, provider, {
    metered: true,
    keyCount,
  });

  const buffered = await (quick
    ? compare([...gateways, metered], { warmUp: 3, seconds: 6, rounds: 1 })
    : compare([provider, ...gateways, metered], { seconds: 20 }));
  const [bare, portkey, splitlane, withMoney] = buffered.slice(-4);
  printLoad("Buffered calls, 64 connections", buffered);
  atLeast("Buffered calls a second, against Portkey", splitlane.perSecond / portkey.perSecond, 5);
  atLeast("The same, against the bare proxy", splitlane.perSecond / bare.perSecond, 0.4);
  atLeast(
    "With a credit balance and key budgets, against Portkey",
    withMoney.perSecond / portkey.perSecond,
    3,
  );
  atMost("p99 at 64 connections, against Portkey", splitlane.p99 / portkey.p99, 1 / 3);
  if (quick) return;
  atMost("Memory under load, against Portkey", splitlane.megabytes / portkey.megabytes, 0.7);

  const single = await compare([provider, ...gateways], { connections: 1, seconds: 5 });
  const added = single.map(({ p50 }) => p50 - single[0].p50);
  printLoad("Buffered calls, one connection", single);
  atMost("Added p50 on one connection, against Portkey", added[3] / added[2], 1.5);

  const streams = await compare([provider, ...gateways], { bodyOf: bodies({ stream: true }), seconds: 5 });
  printLoad("Streams of 50 chunks, 64 connections", streams);
  atLeast("Streams a second, against Portkey", streams[3].perSecond / streams[2].perSecond, 3);
}
