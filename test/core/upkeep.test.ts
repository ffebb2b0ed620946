import { createServerPool } from "@/lib/db/pool";
import { sqlOn } from "@/lib/db/sql";
import { randomUUID } from "node:crypto";
import { describe, expect, inject, test } from "vitest";
import { pruneThrottles } from "@/lib/auth/throttle";
import { Admission } from "@/lib/gateway/admission/admission";
import { writeEntries } from "@/lib/gateway/recording/write-entries";
import { foldAllTotals } from "@/lib/totals/fold-all";
import { pruneTotals } from "@/lib/totals/prune";
import { stoppedClock, useDatabase } from "../support/database";
import { entryOf, insertOrganization } from "../support/entries";
import { hasPostgres } from "../support/postgres";
import { DATABASES } from "../support/product";

const HOUR = 3_600_000;

describe.each(DATABASES)("on the %s database", (kind) => {
  const database = useDatabase(kind);

  test("the hold of an open call is renewed, and one that nobody renews is released", async () => {
    const { sql } = database;
    const [orgId, keyId] = [await insertOrganization(sql, 1000), randomUUID()];
    await sql.query(
      "INSERT INTO splitlane.keys (id, organization_id, user_id, name, key_hash, key_hint) VALUES ($1, $2, $2, '', '', '')",
      [keyId, orgId],
    );
    await sql.query("INSERT INTO splitlane.key_meters (key_id) VALUES ($1)", [keyId]);
    const caller = { orgId, keyId, tpm: null, config: { hasBalance: true } };
    const clock = stoppedClock();
    const [alive, crashed] = [
      new Admission({ sql: database.callSql, state: "connected" }, clock),
      new Admission({ sql: database.callSql, state: "connected" }, clock),
    ];
    const open = randomUUID();
    await alive.admit(open, caller, { holdNanos: 1, tokens: 0 });
    await crashed.admit(randomUUID(), caller, { holdNanos: 20, tokens: 0 });

    async function heldAfter(seconds) {
      clock.advance(1000 * seconds);
      await alive.holds.releaseExpired();
      await alive.holds.renew();
      const [{ account, meter }] = await sql.query(
        "SELECT b.held_nanos AS account, m.held_nanos AS meter FROM splitlane.organization_billing b, splitlane.key_meters m WHERE b.organization_id = $1",
        [orgId],
      );
      expect(meter).toBe(account);
      return account;
    }
    expect([await heldAfter(16), await heldAfter(16), await heldAfter(16)]).toEqual([21, 1, 1]);
    alive.holds.forget(open);
    expect([await heldAfter(16), await heldAfter(16)]).toEqual([1, 0]);
  });

  test("pruning removes the fine totals that no view reads, and keeps the rest", async () => {
    const { sql } = database;
    const now = Date.UTC(2030, 0, 10);
    const orgId = await insertOrganization(sql);
    const ages = [1, 3, 25, 27, 48, 50, 9000];
    await writeEntries(
      sql,
      ages.map((hours) => entryOf(orgId, { created_at: now - hours * HOUR, served_model: String(hours) })),
    );
    await foldAllTotals(sql);
    await pruneTotals(sql, new Date(now));
    expect(
      await sql.query(
        `SELECT grain::text, by_key, array_agg(model::int ORDER BY model::int) AS ages FROM splitlane.usage_totals
         WHERE organization_id = $1 GROUP BY 1, 2 ORDER BY 1, 2`,
        [orgId],
      ),
    ).toEqual([
      { grain: "day", by_key: false, ages },
      { grain: "day", by_key: true, ages },
      { grain: "hour", by_key: false, ages },
      { grain: "hour", by_key: true, ages: [1, 3, 25] },
      { grain: "minute", by_key: false, ages: [1, 3, 25, 27, 48] },
      { grain: "minute", by_key: true, ages: [1] },
    ]);
  });

  test("pruning removes a throttle only when its last use is long past", async () => {
    const { sql } = database;
    const now = Date.UTC(2030, 0);
    for (const [name, hours] of [
      ["old", [3, 2]],
      ["recent", [3, 0.2]],
    ])
      await sql.query("INSERT INTO splitlane.throttles VALUES ($1, $2)", [
        name,
        hours.map((age) => new Date(now - age * HOUR)),
      ]);
    await pruneThrottles(sql, new Date(now));
    expect(await sql.query("SELECT name FROM splitlane.throttles")).toEqual([{ name: "recent" }]);
  });

  test("an organization whose fold fails holds up no other", async () => {
    const { sql } = database;
    const orgIds = [
      await insertOrganization(sql),
      await insertOrganization(sql),
      await insertOrganization(sql),
    ];
    await sql.query(`ALTER TABLE splitlane.usage_totals ADD CHECK (organization_id <> '${orgIds[1]}')`);
    await writeEntries(
      sql,
      orgIds.map((id) => entryOf(id)),
    );
    await foldAllTotals(sql);
    expect(await sql.query("SELECT organization_id FROM splitlane.pending_batches")).toEqual([
      { organization_id: orgIds[1] },
    ]);
  });
});

test.runIf(hasPostgres).each([true, false])(
  "the server's timeout holds (directly: %s), beside any options in the address",
  async (direct) => {
    const connectionString = `${inject("postgresUrl")}?options=-c%20search_path%3Delsewhere`;
    const pool = createServerPool({ connectionString, direct, timeoutMs: 1234 });
    const settings =
      "SELECT current_setting('statement_timeout') AS timeout, current_setting('search_path') AS path";
    expect(
      await sqlOn(pool)
        .query(settings)
        .finally(() => pool.end()),
    ).toEqual([{ timeout: "1234ms", path: "elsewhere" }]);
  },
);
