import { bodies, median, runRound } from "../load";
import { startProvider } from "../peers";
import { atMost, printTable } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";

export async function memory() {
  const target = await splitlaneTarget("Splitlane", await startInstallation(), await startProvider());

  const soak = await runRound(target, { seconds: 300 });
  const perMinute = soak.memory.length / 5;
  const minutes = [0, 1, 2, 3, 4].map((minute) =>
    median(soak.memory.slice(minute * perMinute, (minute + 1) * perMinute)),
  );
  printTable(
    "Memory over five minutes at 64 connections",
    ["Calls a second", "MB in minute 1", "2", "3", "4", "5"],
    [[soak.perSecond, ...minutes]],
  );
  atMost("Memory in the fifth minute, against the second", minutes[4] / minutes[1], 1.1);

  // Each stream lasts 25 s, so all of them are open together.
  const open = await runRound(target, {
    connections: 2000,
    seconds: 0,
    bodyOf: bodies({ stream: true, gap_ms: 500 }),
  });
  atMost("Memory with 2,000 open streams", open.megabytes, 500, " MB");
}
