import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { OUTCOMES, PURPOSES } from "@/lib/call-rows/schema";
import { Recorder } from "@/lib/gateway/recording/recorder";
import { Spool } from "@/lib/gateway/recording/spool";
import { writeEntries } from "@/lib/gateway/recording/write-entries";
import { storable } from "@/lib/values/storable-text";
import { useDatabase } from "../support/database";
import { insertOrganization } from "../support/entries";
import { DATABASES } from "../support/product";

const VALUES = {
  uuid: fc.noBias(fc.uuid()),
  text: fc.string({ unit: "binary" }).map((text) => storable(text)),
  int4: fc.integer(),
  int8: fc.maxSafeInteger(),
  bool: fc.boolean(),
  timestamptz: fc.integer({ min: 0, max: Date.UTC(2200, 0) }),
  outcome: fc.constantFrom(...OUTCOMES),
  purpose: fc.constantFrom(...PURPOSES),
  jsonb: fc.array(fc.record({ model: fc.string(), cost_nanos: fc.nat() }, { noNullPrototype: true })),
};

const SEARCH = "SELECT id FROM splitlane.search_calls($1, NULL, $2)";

describe.each(DATABASES)("on the %s database", (kind) => {
  const database = useDatabase(kind);
  let dataDir, sql, anyRow;

  beforeAll(async () => {
    ({ dataDir, sql } = database);
    const columns = await sql.query(
      "SELECT column_name, udt_name, is_nullable FROM information_schema.columns WHERE table_schema = 'splitlane' AND table_name = 'requests'",
    );
    anyRow = fc.record(
      Object.fromEntries(
        columns.map(({ column_name, udt_name, is_nullable }) => [
          column_name,
          is_nullable === "YES" ? fc.option(VALUES[udt_name]) : VALUES[udt_name],
        ]),
      ),
      { noNullPrototype: true },
    );
  });

  const entriesOf = (rows) => rows.map((row) => ({ row, settlement: null }));
  const sampleRows = (count, fields) =>
    fc.sample(anyRow, { seed: 1, numRuns: count }).map((row) => ({ ...row, id: randomUUID(), ...fields }));
  const stored = async (rows) =>
    (
      await sql.query(
        "SELECT r.* FROM unnest($1::uuid[]) WITH ORDINALITY asked (id, place) JOIN splitlane.requests r USING (id) ORDER BY place",
        [rows.map(({ id }) => id)],
      )
    ).map((row) => ({ ...row, created_at: row.created_at.getTime() }));

  test("any rows read back as they were written, in every column of the table", () =>
    fc.assert(
      fc.asyncProperty(fc.array(anyRow, { minLength: 1 }), async (rows) => {
        await writeEntries(database.callSql, entriesOf(rows));
        expect(await stored(rows)).toEqual(rows);
      }),
      { seed: 1, numRuns: 60, endOnFailure: true },
    ));

  test.each([
    ["an id that is too short", { key_id: randomUUID().slice(1) }],
    ["an id that is too long", { key_id: `${randomUUID()}0` }],
    ["an id that is not hex", { key_id: `é${randomUUID().slice(1)}` }],
    ["a count past 32 bits", { input_tokens: 2 ** 31 }],
    ["a cost past 64 bits", { cost_nanos: 2 ** 63 }],
    ["a fraction", { latency_ms: 1.5 }],
    ["a number as text", { latency_ms: "1" }],
    ["a NUL", { end_user: "x\0y" }],
    ["an unknown outcome", { outcome: "lost" }],
    ["a missing value", { endpoint: null }],
  ])("a row with %s is set aside, and its batch is written", async (_name, fields) => {
    const folder = join(dataDir, randomUUID());
    const recorder = new Recorder(database.callSql, new Spool(folder));
    const good = sampleRows(4);
    const bad = sampleRows(1, fields);
    const rows = good.toSpliced(2, 0, ...bad);
    await Promise.all(entriesOf(rows).map((entry) => recorder.record(entry)));

    expect(await stored(rows)).toEqual(good);
    const [file, ...others] = readdirSync(folder);
    expect([file.split(".").at(-1), others]).toEqual(["rejected", []]);
    expect(JSON.parse(readFileSync(join(folder, file), "utf8"))).toEqual(entriesOf(bad)[0]);
  });

  test("a batch that is partly there already charges only its new calls", async () => {
    const orgId = await insertOrganization(sql, 1000);
    const [first, second] = sampleRows(2, { organization_id: orgId }).map((row, index) => ({
      row,
      settlement: {
        charge_nanos: [1, 20][index],
        extra_tokens: 0,
        minute_start: 0,
      },
    }));
    for (const batch of [[first], [first, second, second], [second, first]])
      await writeEntries(database.callSql, batch);

    expect(
      await sql.query(
        "SELECT credit_balance_nanos AS left FROM splitlane.organization_billing WHERE organization_id = $1",
        [orgId],
      ),
    ).toEqual([{ left: 979 }]);
  });

  test("a search of the log goes by its indexes", async () => {
    const orgId = randomUUID();
    await writeEntries(database.callSql, entriesOf(sampleRows(3000, { organization_id: orgId })));
    await sql.query("ANALYZE splitlane.requests");
    const blocksRead = async () => {
      const [row] = await sql.query(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${SEARCH}`, [orgId, "someone"]);
      const [{ Plan }] = row["QUERY PLAN"];
      return Plan["Shared Hit Blocks"] + Plan["Shared Read Blocks"];
    };
    // The first search also reads the catalogue of tables and functions.
    await blocksRead();
    expect(await blocksRead()).toBeLessThan(20);
  });

  test("two ids with one hash are told apart", async () => {
    const [{ twins }] = await sql.query(
      `SELECT array_agg(id) AS twins FROM (SELECT 'user-' || n AS id FROM generate_series(1, 300000) n) ids
       GROUP BY hashtext(id) HAVING count(*) = 2 LIMIT 1`,
    );
    const orgId = randomUUID();
    const rows = twins.flatMap((end_user) => sampleRows(1, { organization_id: orgId, end_user }));
    await writeEntries(database.callSql, entriesOf(rows));
    expect(await sql.query(SEARCH, [orgId, twins[0]])).toEqual([{ id: rows[0].id }]);
  });
});
