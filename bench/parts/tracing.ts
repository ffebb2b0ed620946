import { once } from "node:events";
import { createServer } from "node:http";
import { compare } from "../load";
import { startProvider } from "../peers";
import { later } from "../processes";
import { atLeast, printLoad, ratios } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";

/** Every call is sampled. The collector only counts bytes, since a real one would be on another machine. */
export async function tracing({ rounds = 5 } = {}) {
  let bytes = 0;
  const collector = createServer((request, response) =>
    request.on("data", ({ length }) => (bytes += length)).on("end", () => response.end()),
  ).listen(0, "127.0.0.1");
  await once(collector, "listening");
  later(() => collector.close().closeAllConnections());

  const provider = await startProvider();
  const settings = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}` };
  const targets = [
    await splitlaneTarget("Tracing off", await startInstallation(), provider),
    await splitlaneTarget("Tracing on", await startInstallation([], settings), provider),
  ];
  const [off, on] = await compare(targets, { seconds: 5, rounds });
  if (bytes === 0) throw new Error("No span reached the collector");
  printLoad("Tracing, 64 connections", [off, on]);
  atLeast("Rate with tracing on", ratios("perSecond", on, off), 0.85);
}
