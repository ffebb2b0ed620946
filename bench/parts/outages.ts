import { deepStrictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "@/server/package-root";
import { ledger, settled } from "../../test/support/ledger";
import { OUTAGES, startFailingSite, untilRecovered } from "../../test/support/outages";
import { median } from "../load";
import { startProvider } from "../peers";
import { later } from "../processes";
import { printTable } from "../report";
import { splitlaneTarget } from "../splitlane";
import { startTrickle } from "../trickle";

const OUTAGE_MS = 60_000;

async function drill(provider, pooled) {
  const site = await startFailingSite({ pooled, cli: packagePath("dist/cli.js") });
  later(site.remove);
  const rows = [];
  for (const [kind, begin] of Object.entries(OUTAGES)) {
    const installation = { owner: site.owner, gateway: site.gateways[0] };
    const targets = [];
    for (const metered of [false, true])
      targets.push(await splitlaneTarget(kind, installation, provider, { metered, keyCount: 10 }));
    await sleep(3000);
    const trickles = targets.map((target) =>
      site.gateways.map(({ url }) => startTrickle({ ...target, url }, 2)),
    );

    await sleep(2000);
    const end = await begin(site);
    await sleep(OUTAGE_MS);
    await end();
    const ended = performance.now();
    await untilRecovered(site.gateways);
    const recoverySeconds = (performance.now() - ended) / 1000;
    await untilRecovered([site.dashboard]);

    const latencies = [];
    for (const [index, target] of targets.entries()) {
      latencies.push((await Promise.all(trickles[index].map((stop) => stop()))).flat());
      await target.finishRound(latencies[index].length);
    }
    deepStrictEqual(await ledger(site.postgres.url, targets[1].org.id), settled(1e6));
    const all = latencies.flat();
    rows.push([
      `${kind}${pooled ? ", through PgBouncer" : ""}`,
      all.length,
      median(all),
      ...latencies.map((own) => Math.max(...own)),
      recoverySeconds,
    ]);
  }
  return rows;
}

/** A minute of each kind of outage. It fails if a call does, or if a row or a nano-dollar is missing afterwards. */
export async function outages() {
  const provider = await startProvider();
  const rows = await Promise.all([drill(provider, false), drill(provider, true)]);
  printTable(
    "The database for 60 s",
    ["State", "Calls", "p50 ms", "Longest ms", "Longest metered ms", "Seconds to recover"],
    rows.flat(),
  );
}
