import { once } from "node:events";
import { createServer } from "node:http";
import { until } from "../../test/support/wait";
import { compare } from "../load";
import { startProvider } from "../peers";
import { later } from "../processes";
import { atLeast, printLoad, ratios } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";

/** An attribute that each call has once. */
const MARK = Buffer.from("splitlane.request.id");

/** It only counts calls, since a real collector would be on another machine. */
async function startCollector() {
  const collector = { url: "", calls: 0 };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    for (let at = body.indexOf(MARK); at !== -1; at = body.indexOf(MARK, at + 1)) collector.calls++;
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  later(() => server.close().closeAllConnections());
  collector.url = `http://127.0.0.1:${server.address().port}`;
  return collector;
}

/** Every call is sampled, and the run fails unless every one reaches the collector. */
export async function tracing() {
  const collector = await startCollector();
  const provider = await startProvider();
  const target = async (name, settings) =>
    splitlaneTarget(name, await startInstallation([], settings), provider, { keyCount: 100 });
  const targets = [
    await target("Tracing off", {}),
    await target("Tracing on", { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url }),
  ];
  const [off, on] = await compare(targets, { warmUp: 0.75, seconds: 2.5, rounds: 7 });
  printLoad("Tracing, 64 connections", [off, on]);
  const { expectedRows } = targets[1];
  await until(`all ${expectedRows} calls are traced`, () => collector.calls === expectedRows);
  atLeast("Rate with tracing on", ratios("perSecond", on, off), 0.85);
}
