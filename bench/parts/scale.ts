import { setTimeout as sleep } from "node:timers/promises";
import { query } from "../../test/support/postgres";
import { targetWithHistory } from "../history";
import { compare } from "../load";
import { startProvider } from "../peers";
import { atLeast, figure, printLoad, ratios } from "../report";
import { splitlaneTarget, startInstallation } from "../splitlane";
import { exportCsv } from "./export";
import { feedback } from "./feedback";
import { reads } from "./reads";

const POLL_MS = 5000;

/** Asks for what an open test page asks for, as often as it does. */
function pollPage({ org, running }) {
  const poll = () =>
    Promise.all([
      org.get("/organization"),
      org.read(running, "results", { limit: 10 }),
      ...[undefined, "analysis", "timeline", "history", "health", "audit"].map((action) =>
        org.read(running, action),
      ),
    ]);
  const closing = new AbortController();
  const polling = (async () => {
    while (!closing.signal.aborted)
      await poll().then(() => sleep(POLL_MS, null, { signal: closing.signal }).catch(() => {}));
  })();
  return () => {
    closing.abort();
    return polling;
  };
}

async function printSizes({ databaseUrl }) {
  const bytesOf = (table) =>
    `(SELECT pg_total_relation_size(oid) / reltuples FROM pg_class WHERE oid = 'splitlane.${table}'::regclass)`;
  const [{ call, unit }] = await query(
    databaseUrl,
    `SELECT ${bytesOf("requests")} AS call, ${bytesOf("unit_totals")} AS unit`,
  );
  console.log(`\nWith its indexes, a call takes ${figure(call)} bytes and a unit ${figure(unit)}.`);
}

async function compareCalls(full, provider) {
  const fresh = await splitlaneTarget("Empty at the start", await startInstallation(), provider);
  const polled = { ...full, name: "The same, with a page open", beside: () => pollPage(full) };
  const results = await compare([fresh, full, polled], { warmUp: 2, seconds: POLL_MS / 1000, rounds: 3 });
  printLoad("Buffered calls by size of database, 64 connections", results);
  const [empty, closed, open] = results;
  atLeast("Throughput at full size, against empty", ratios("perSecond", closed, empty), 0.8);
  atLeast("Throughput with a test's page open, against closed", ratios("perSecond", open, closed), 0.9);
}

/** Seeding takes most of the time, so all that needs many rows shares one database. */
export async function scale({ rows }) {
  if (rows % 1000 !== 0) throw new Error("--rows must be a multiple of 1,000 for this part");
  const provider = await startProvider();
  const [tenth, full] = await Promise.all([
    targetWithHistory("A tenth", provider, rows / 10),
    targetWithHistory(`${figure(rows)} rows stored`, provider, rows),
  ]);
  await printSizes(full);
  await reads(tenth, full);
  await exportCsv(full);
  await feedback(full);
  await compareCalls(full, provider);
}
