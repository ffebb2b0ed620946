import { setTimeout as sleep } from "node:timers/promises";
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Recorder } from "@/lib/gateway/recording/recorder";
import { Spool } from "@/lib/gateway/recording/spool";
import { useDatabase } from "../support/database";
import { entryOf, insertOrganization } from "../support/entries";
import { holdLocks } from "../support/locks";
import { hasPostgres } from "../support/postgres";
import { DATABASES } from "../support/product";

const database = useDatabase(DATABASES.at(-1));

/** Replays a spool that holds these files, and gives the names that are left. */
async function replay(files, folder = join(database.dataDir, randomUUID())) {
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  await new Recorder(database.callSql, new Spool(folder)).replaySpool();
  return readdirSync(folder);
}

const idsIn = async (orgId) =>
  (await database.sql.query("SELECT id FROM splitlane.requests WHERE organization_id = $1", [orgId])).map(
    ({ id }) => id,
  );

test.each(["null", "", "{", "{}", "[null]", "[1]", '[{"row":null}]', '[{"format":2,"row":{"id":5}}]'])(
  "a file that holds %j is set aside, and the next one lands",
  async (text) => {
    const good = entryOf(randomUUID());
    expect(await replay({ "1.json": text, "2.json": JSON.stringify([good]) })).toEqual(["1.json.rejected"]);
    expect(await idsIn(good.row.organization_id)).toEqual([good.row.id]);
  },
);

test("what can be read of a damaged file lands", async () => {
  const good = entryOf(randomUUID());
  expect(await replay({ "1.json": JSON.stringify([null, good]) })).toEqual(["1.json.rejected"]);
  expect(await idsIn(good.row.organization_id)).toEqual([good.row.id]);
});

test("a file that cannot be read holds up no other", async () => {
  const [folder, good] = [join(database.dataDir, randomUUID()), entryOf(randomUUID())];
  mkdirSync(join(folder, "1.json"), { recursive: true });
  expect(await replay({ "2.json": JSON.stringify([good]) }, folder)).toEqual(["1.json"]);
  expect(await idsIn(good.row.organization_id)).toEqual([good.row.id]);
});

test("a file from a newer version is left for that version", async () => {
  expect(await replay({ "1.json": JSON.stringify([{ format: 99 }]) })).toEqual(["1.json"]);
});

describe.skipIf(!hasPostgres)("while one organization's account is locked", () => {
  test("the others' spooled calls land, and its own wait", async () => {
    const [locked, other] = [
      await insertOrganization(database.sql, 100),
      await insertOrganization(database.sql, 100),
    ];
    const charged = (orgId) => entryOf(orgId, {}, { charge_nanos: 1, extra_tokens: 0, minute_start: 0 });
    const release = await holdLocks(database.url, `SELECT splitlane.lock_accounts('{${locked}}')`);
    const folder = join(database.dataDir, randomUUID());
    const files = {
      "1.json": JSON.stringify([charged(locked), charged(other)]),
      "2.json": JSON.stringify([charged(other)]),
    };
    expect(await replay(files, folder)).toEqual(["1.json"]);
    expect(await idsIn(other)).toHaveLength(2);

    await release();
    expect(await replay({}, folder)).toEqual([]);
    expect(
      await database.sql.query(
        "SELECT credit_balance_nanos AS left FROM splitlane.organization_billing ORDER BY 1",
      ),
    ).toEqual([{ left: 98 }, { left: 99 }]);
  });
});

test("a line that a crash cut short is dropped, and the whole ones before it land", async () => {
  const good = entryOf(randomUUID());
  expect(await replay({ "1.jsonl": `${JSON.stringify(good)}\n{"format":2,"ro` })).toEqual([]);
  expect(await idsIn(good.row.organization_id)).toEqual([good.row.id]);
});

test("no entry is lost while other processes replay the folder that it is being written to", async () => {
  const folder = join(database.dataDir, randomUUID());
  const [writer, ...others] = [1, 2, 3].map(() => new Spool(folder));
  const replayed = new Set();
  const replayOnce = (spool) =>
    spool.replay(async (entries) => (entries.forEach(({ row }) => replayed.add(row.id)), true));
  const entries = Array.from({ length: 300 }, () => entryOf(randomUUID()));
  let writing = true;
  const replaying = others.map(async (spool) => {
    while (writing) await replayOnce(spool).then(() => sleep(2));
  });
  for (const entry of entries) await writer.keep([entry]);
  writing = false;
  await Promise.all(replaying);
  await replayOnce(writer);
  expect(replayed).toEqual(new Set(entries.map(({ row }) => row.id)));
});

test("entries that the disk does not take wait in memory until it does", async () => {
  const folder = join(database.dataDir, randomUUID());
  writeFileSync(folder, "A file is in the folder's place");
  const [spool, entry] = [new Spool(folder), entryOf(randomUUID())];
  await spool.keep([entry]);
  expect([spool.isFailing, spool.rowsOnlyInMemory]).toEqual([true, 1]);

  rmSync(folder);
  await spool.retry();
  expect([spool.isFailing, spool.rowsOnlyInMemory]).toEqual([false, 0]);
  await replay({}, folder);
  expect(await idsIn(entry.row.organization_id)).toEqual([entry.row.id]);
});
