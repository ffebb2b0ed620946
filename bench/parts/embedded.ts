import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sumOf } from "@/lib/values/sum-of";
import { runRound } from "../load";
import { startProvider } from "../peers";
import { printTable } from "../report";
import { splitlaneTarget, startEmbedded } from "../splitlane";

const CALLS = 1_000_000;

const megabytesIn = (folder) =>
  sumOf(
    readdirSync(folder, { recursive: true }),
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  ) /
  2 ** 20;

/** A million calls on the embedded database, with the size of its log on the way. */
export async function embedded() {
  const installation = await startEmbedded();
  const target = await splitlaneTarget("Embedded", installation, await startProvider(), { keyCount: 100 });
  const database = join(installation.gateway.dataDir, "database");
  let largestLog = 0;
  const sampling = setInterval(
    () => (largestLog = Math.max(largestLog, megabytesIn(join(database, "pg_wal")))),
    1000,
  );
  const rows = [];
  while (target.expectedRows < CALLS) {
    const { perSecond, p99, megabytes } = await runRound(target, { seconds: 45 });
    rows.push([target.expectedRows, perSecond, p99, largestLog, megabytesIn(database), megabytes]);
  }
  clearInterval(sampling);
  printTable(
    "The embedded database",
    ["Calls", "A second", "p99 ms", "Largest log MB", "Folder MB", "Memory MB"],
    rows,
  );
}
