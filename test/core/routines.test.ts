import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { sqlOn } from "@/lib/db/sql";
import { TABLES } from "@/lib/db/tables";
import { writeEntries } from "@/lib/gateway/recording/write-entries";
import { MEASURED_METRICS } from "@/lib/metrics/built-in";
import { foldTotals } from "@/lib/totals/fold";
import { metricSql } from "@/lib/totals/metric-sql";
import { migrate } from "@/server/migrate";
import { installRoutines, readRoutines, SQL_PARTS } from "@/server/routines";
import { useDatabase } from "../support/database";
import { entryOf, insertOrganization } from "../support/entries";
import { DATABASES } from "../support/product";

describe.each(DATABASES)("on the %s database", (kind) => {
  const database = useDatabase(kind);

  /** Each test works in a transaction that is undone. */
  async function undone(use) {
    const client = await database.pool.connect();
    await client.query("BEGIN; SET LOCAL search_path = splitlane");
    const sql = sqlOn({ query: (config) => client.query(config), options: {} });
    await use(client, sql).finally(() => client.query("ROLLBACK").finally(() => client.release()));
  }

  test("a second start installs nothing", () =>
    undone(async (client) => expect(await installRoutines(client, await readRoutines())).toEqual([])));

  test("a function's body, parameters and result can change, and it can go, with no migration", () =>
    undone(async (client, sql) => {
      const routines = await readRoutines();
      for (const [head, body, expected] of [
        ["() RETURNS int", "1", 1],
        ["() RETURNS int", "2", 2],
        ["(given int DEFAULT 3) RETURNS int", "given", 3],
        ["(given int DEFAULT 3) RETURNS text", "'four'", "four"],
      ]) {
        const text = `CREATE OR REPLACE FUNCTION probe${head} LANGUAGE sql AS $$ SELECT ${body} $$`;
        expect(await installRoutines(client, new Map(routines).set("probe", text))).toEqual(["probe"]);
        expect(await sql.query("SELECT splitlane.probe()")).toEqual([{ probe: expected }]);
      }
      await installRoutines(client, routines);
      expect(await sql.query("SELECT FROM pg_proc WHERE proname = 'probe'")).toEqual([]);
    }));

  test("a changed type is installed with every function that uses it, so an open connection goes on working", () =>
    undone(async (client, sql) => {
      const charged = () => entryOf(randomUUID(), {}, { charge_nanos: 1, extra_tokens: 0, minute_start: 0 });
      await writeEntries(sql, [charged()]);
      const routines = await readRoutines();
      routines.set("settlement", `-- Edited\n${routines.get("settlement")}`);
      expect(await installRoutines(client, routines)).toEqual(["settlement", "settle_calls", "record_calls"]);
      await writeEntries(sql, [charged()]);
    }));

  test("an older version leaves a newer one's functions alone", () =>
    undone(async (client, sql) => {
      const routines = await readRoutines();
      const newer = new Map(routines).set("probe", "CREATE OR REPLACE FUNCTION probe() RETURNS int RETURN 1");
      expect(await installRoutines(client, newer, "9.10.0")).toEqual(["probe"]);
      await installRoutines(client, routines, "9.9.0");
      expect(await sql.query("SELECT splitlane.probe()")).toEqual([{ probe: 1 }]);
    }));

  test("a new metric takes one entry and its columns", () =>
    undone(async (client, sql) => {
      await client.query("ALTER TABLE unit_totals ADD streams bigint NOT NULL DEFAULT 0");
      const added = {
        name: "stream_rate",
        kind: "rate",
        scope: "request",
        value: "streamed::int",
        storage: { sum: "streams", count: "calls" },
      };
      await installRoutines(
        client,
        await readRoutines({ ...SQL_PARTS, ...metricSql([...MEASURED_METRICS, added]) }),
      );

      const [orgId, test_id, one, other] = [
        await insertOrganization(sql),
        randomUUID(),
        randomUUID(),
        randomUUID(),
      ];
      await sql.query(
        `INSERT INTO ab_tests (id, precedence, organization_id, name, traffic_percentage, variants, assignment_unit, streaming, goal, updated_at)
         VALUES ($1, $1, $2, 'Test', 1, '[]', 'key', 'measure', '{}', now())`,
        [test_id, orgId],
      );
      for (const [unit_digest, streamed] of [
        [one, true],
        [one, true],
        [one, false],
        [other, true],
      ]) {
        await writeEntries(sql, [
          entryOf(orgId, { test_id, variant_name: "control", unit: "u", unit_digest, streamed }),
        ]);
        await foldTotals(sql, orgId);
      }
      expect(
        await sql.query(
          "SELECT n, sum_y, sum_m, sum_yy, sum_mm, sum_ym FROM metric_sums WHERE metric = 'stream_rate'",
        ),
      ).toEqual([{ n: 2, sum_y: 3, sum_m: 4, sum_yy: 5, sum_mm: 10, sum_ym: 7 }]);
    }));

  test("a gateway goes on writing rows after a newer version has added a column", () =>
    undone(async (client, sql) => {
      await client.query("ALTER TABLE requests ADD colour text");
      const newer = {
        entry_parameters: `colour text[] DEFAULT NULL, ${SQL_PARTS.entry_parameters}`,
        call_columns: `colour, ${SQL_PARTS.call_columns}`,
        call_values: `unnest(colour), ${SQL_PARTS.call_values}`,
      };
      expect(await installRoutines(client, await readRoutines({ ...SQL_PARTS, ...newer }))).toEqual([
        "record_calls",
      ]);
      await writeEntries(sql, [entryOf(randomUUID(), { end_user: "someone" })]);
      expect(await sql.query("SELECT end_user, colour FROM requests")).toEqual([
        { end_user: "someone", colour: null },
      ]);
    }));

  test("a migration that differs from the one that ran stops start-up", () =>
    undone(async (client) => {
      await client.query(
        "UPDATE _prisma_migrations SET checksum = 'other' WHERE migration_name = '0002_calls'",
      );
      await expect(migrate(client)).rejects.toThrow("The migration 0002_calls is not the one");
    }));

  test("the list of tables has every table and sealed column, each after the tables that it refers to", async () => {
    const names = Object.keys(TABLES);
    const tables = await database.sql.query(
      `SELECT relname AS name,
         ARRAY(SELECT p.relname::text FROM pg_constraint k JOIN pg_class p ON p.oid = k.confrelid WHERE k.conrelid = c.oid) AS parents,
         ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attname LIKE '%sealed') AS sealed
       FROM pg_class c WHERE relnamespace = 'splitlane'::regnamespace AND relkind IN ('r', 'p') AND NOT relispartition AND relname <> '_prisma_migrations'`,
    );
    expect(tables.map(({ name }) => name).sort()).toEqual(names.toSorted());
    for (const { name, parents, sealed } of tables) {
      expect(names.slice(0, names.indexOf(name)), name).toEqual(expect.arrayContaining(parents));
      expect(TABLES[name].sealed ?? [], name).toEqual(expect.arrayContaining(sealed));
    }
  });
});
