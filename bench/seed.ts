import { setTimeout as sleep } from "node:timers/promises";
import { GRAIN_MS } from "@/lib/totals/schema";
import { query } from "../test/support/postgres";
import { backdateStart, simulateCalls } from "../test/support/seed";
import { until } from "../test/support/wait";
import { figure } from "./report";

const PAGE = 250_000;
const DAYS = 29;

/** Fills a target's test with calls, evenly over the last month. The running product works out the totals itself. */
export async function seed(target, rows, units) {
  const { org, running, databaseUrl, owner } = target;
  const keyIds = (await org.get("/keys")).map(({ id }) => id);
  const start = Date.now() - DAYS * GRAIN_MS.day;
  const stepMs = (DAYS * GRAIN_MS.day - GRAIN_MS.minute) / rows;
  await backdateStart(databaseUrl, running, new Date(start));
  for (let first = 0; first < rows; first += PAGE) {
    const last = Math.min(first + PAGE, rows) - 1;
    await simulateCalls(databaseUrl, running, {
      keyIds,
      userId: owner.user.id,
      first,
      last,
      start,
      stepMs,
      units,
    });
    process.stderr.write(`\rSeeded ${figure(Math.min(first + PAGE, rows))} of ${figure(rows)} rows`);
  }
  process.stderr.write("\n");
  await until(
    "the totals are folded",
    async () =>
      (await sleep(1000, query(databaseUrl, "SELECT 1 FROM splitlane.pending_batches LIMIT 1"))).length === 0,
    3_600_000,
  );
  await target.finishRound(rows);
  for (const statement of ["VACUUM ANALYZE", "CHECKPOINT"]) await query(databaseUrl, statement);
}
