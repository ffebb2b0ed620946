// The load on which LiteLLM publishes its latency.
import { compare, quantile } from "../load";
import { startBareProxy, startPortkey, startProvider } from "../peers";
import { atMost, figure, printTable } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";
import { bodies, PATHS } from "../traffic/calls";

const BYTES_PER_TOKEN = 4;

const bytes = (draw) => BYTES_PER_TOKEN * (10_000 + draw(40_000));

/** From 10,000 to 50,000 tokens. Half are Chat Completions and half Messages, and half of each are streamed. */
const KINDS = [false, true].flatMap((stream) =>
  Object.entries({ chat: "large", messages: "other-large" }).map(([format, model]) => ({
    stream,
    path: PATHS[format],
    bodyOf: bodies({ format, model, stream, bytes, isAgent: true }),
  })),
);
const kindOf = (index) => KINDS[index % KINDS.length];

const LOAD = {
  connections: 8,
  perSecond: 50,
  pathOf: (index) => kindOf(index).path,
  bodyOf: (index) => kindOf(index).bodyOf(Math.floor(index / KINDS.length)),
};

/** Portkey waits before a stream's first chunk, so the buffered calls are also given alone. */
const GROUPS = { All: () => true, Buffered: (index) => !kindOf(index).stream };

const timeAt = (share, { rounds }, isCounted) =>
  quantile(
    rounds.flatMap(({ latencies, indexes }) => latencies.filter((_, place) => isCounted(indexes[place]))),
    share,
  );

/** What each gateway adds to a call's whole time, when it is far from busy. */
export async function latency() {
  const provider = await startProvider();
  const splitlane = await splitlaneTarget("Splitlane", await startInstallation(), provider, {
    metered: true,
    alsoServedBy: "messages",
  });
  const targets = [provider, await startBareProxy(provider), splitlane, await startPortkey(provider)];
  // At 50 calls a second, code would take minutes to be compiled as it is in a gateway that has run for a while.
  await compare(targets, { ...LOAD, perSecond: Infinity, warmUp: 1, seconds: 4, rounds: 1 });
  const [direct, ...gateways] = await compare(targets, { ...LOAD, warmUp: 1, seconds: 10, rounds: 3 });

  const added = (gateway, share, group = GROUPS.All) =>
    timeAt(share, gateway, group) - timeAt(share, direct, group);
  printTable(
    `What a gateway adds to 50 long calls a second, which take ${figure(direct.p50)} ms at the median with none`,
    ["Gateway", ...Object.keys(GROUPS).flatMap((name) => [`${name}: p50 ms`, "p99 ms"]), "CPU ms"],
    gateways.map((each) => [
      each.name,
      ...Object.values(GROUPS).flatMap((group) => [added(each, 0.5, group), added(each, 0.99, group)]),
      each.cpu / 1000,
    ]),
  );
  const [, ours, portkey] = gateways;
  atMost("Added p50 on long calls, against Portkey", added(ours, 0.5) / added(portkey, 0.5), 0.5);
  atMost("Added p99 on long calls, against Portkey", added(ours, 0.99) / added(portkey, 0.99), 0.5);
}
