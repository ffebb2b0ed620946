// The load on which LiteLLM publishes its latency.
import { compare, quantile } from "../load";
import { startBareProxy, startPortkey, startProvider } from "../peers";
import { atMost, printTable } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";
import { bodies, PATHS } from "../traffic/calls";

const BYTES_PER_TOKEN = 4;

/** From 10,000 to 50,000 tokens. Half are Chat Completions and half Messages, and half of each are streamed. */
export function longCalls() {
  const bytes = (draw) => BYTES_PER_TOKEN * (10_000 + draw(40_000));
  const kinds = [false, true].flatMap((stream) =>
    Object.entries({ chat: "large", messages: "other-large" }).map(([format, model]) => ({
      path: PATHS[format],
      bodyOf: bodies({ format, model, stream, bytes, isAgent: true }),
    })),
  );
  return {
    connections: 8,
    perSecond: 50,
    pathOf: (index) => kinds[index % kinds.length].path,
    bodyOf: (index) => kinds[index % kinds.length].bodyOf(Math.floor(index / kinds.length)),
  };
}

/** What each gateway adds to a call's whole time, when it is far from busy. */
export async function latency() {
  const provider = await startProvider();
  const splitlane = await splitlaneTarget("Splitlane", await startInstallation(), provider, {
    metered: true,
    alsoServedBy: "messages",
  });
  const targets = [provider, await startBareProxy(provider), splitlane, await startPortkey(provider)];
  const load = longCalls();
  // At 50 calls a second, code would take minutes to be compiled as it is in a gateway that has run for a while.
  await compare(targets, { ...load, perSecond: Infinity, warmUp: 1, seconds: 4, rounds: 1 });
  const [direct, ...gateways] = await compare(targets, { ...load, warmUp: 1, seconds: 10, rounds: 3 });

  const at = ({ rounds }, share) =>
    quantile(
      rounds.flatMap(({ latencies }) => latencies),
      share,
    );
  const added = (gateway, share) => at(gateway, share) - at(direct, share);
  printTable(
    `50 long calls a second, which take ${at(direct, 0.5).toFixed(1)} ms at the median with no gateway`,
    ["Gateway", "Added p50 ms", "Added p99 ms", "CPU ms"],
    gateways.map((each) => [each.name, added(each, 0.5), added(each, 0.99), each.cpu / 1000]),
  );
  const [, ours, portkey] = gateways;
  atMost("Added p50 on long calls, against Portkey", added(ours, 0.5) / added(portkey, 0.5), 0.5);
  atMost("Added p99 on long calls, against Portkey", added(ours, 0.99) / added(portkey, 0.99), 0.5);
}
