import pg from "pg";
import { sqlOn } from "@/lib/db/sql";
import { foldTotals } from "@/lib/totals/fold";
import { GRAIN_MS } from "@/lib/totals/schema";
import { windowOf } from "@/lib/totals/window";
import { changeSetting, query } from "../test/support/postgres";
import { backdateStart, simulateCalls } from "../test/support/seed";
import { figure } from "./report";

const PAGE = 100_000;
/** A prime, so that failures fall evenly on the keys. */
const FAIL_EVERY = 101;

/** When the seeded calls begin, which is where a 30-day view does. */
export const seedStart = () => windowOf("30d", Date.now()).from.getTime();

// The fold writes these rows, and the next pruning removes them. Together that is most of the work on old calls.
const SKIP_PRUNED_TOTALS = `
  CREATE FUNCTION public.skip_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
  CREATE TRIGGER skip_pruned BEFORE INSERT ON splitlane.usage_totals FOR EACH ROW
  WHEN (NEW.by_key AND NEW.period_start < now() - CASE NEW.grain WHEN 'minute' THEN interval '2 hours' WHEN 'hour' THEN '26 hours' END)
  EXECUTE FUNCTION public.skip_row()`;

const TEXT_INDEXES = `
  SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'splitlane' AND tablename = 'requests' AND indexdef LIKE '%hashtext%'`;

/** Runs `fill` without the work that only slows a bulk load, and leaves the schema and the settings as they were. */
async function inBulk(databaseUrl, fill) {
  const run = (text) => query(databaseUrl, text);
  const indexes = await run(TEXT_INDEXES);
  await changeSetting(databaseUrl, "max_wal_size", "'4GB'");
  await run(SKIP_PRUNED_TOTALS);
  for (const { indexname } of indexes) await run(`DROP INDEX splitlane.${indexname}`);
  await fill();
  await run("DROP FUNCTION public.skip_row CASCADE");
  await Promise.all(indexes.map(({ indexdef }) => run(`SET maintenance_work_mem = '512MB'; ${indexdef}`)));
  for (const statement of ["VACUUM ANALYZE", "CHECKPOINT"]) await run(statement);
  await changeSetting(databaseUrl, "max_wal_size", "DEFAULT");
}

/**
 * Fills a target's test with calls, as many in each hour of the last month. The product's own fold works out the totals.
 * `addMore` may add other rows, from the settings of those calls, and gives how many of them are results of the test.
 */
export async function seed(target, rows, units, { teamIds = null, addMore = async () => 0 } = {}) {
  const { org, running, databaseUrl, owner } = target;
  const start = seedStart();
  const calls = {
    keyIds: (await org.get("/keys")).map(({ id }) => id),
    teamIds,
    userId: owner.user.id,
    start,
    stepMs: (Date.now() - GRAIN_MS.minute - start) / rows,
    units,
    inARow: Math.ceil(rows / units),
    failEvery: FAIL_EVERY,
    // Calls that share a minute fold faster, and no totals by the minute are kept for so long.
    bunchedUntil: Date.now() - 3 * GRAIN_MS.day,
  };
  const pool = new pg.Pool({ connectionString: databaseUrl });
  const fold = () => foldTotals(sqlOn(pool), org.id);
  let more;
  await backdateStart(databaseUrl, running, new Date(start));
  await inBulk(databaseUrl, async () => {
    for (let first = 0; first < rows; first += PAGE) {
      const last = Math.min(first + PAGE, rows) - 1;
      // One core writes a page while the other folds the one before.
      await Promise.all([fold(), simulateCalls(databaseUrl, running, { ...calls, first, last })]);
      process.stderr.write(`\rSeeded ${figure(last + 1)} of ${figure(rows)} rows`);
    }
    process.stderr.write("\n");
    more = await addMore(calls, fold);
    await fold();
  }).finally(() => pool.end());
  await target.finishRound(rows + more);
}
