import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createGunzip } from "node:zlib";
import type pg from "pg";
import { type Entry, readEntry } from "@/lib/gateway/recording/entry";
import { SegmentWriter } from "@/lib/gateway/recording/segment-writer";
import { linesOf } from "@/lib/gateway/recording/spool-files";
import { parseObject } from "@/lib/json/values";
import { codeOf } from "@/lib/system/error-code";
import { dataPath, readIfThere, storedSecret } from "../data-folder";
import { importAccounts } from "../embedded/accounts";
import { opens } from "../installation";
import { appliedMigrations, applyMigrations, migrate, refuseNewer } from "../migrate";
import type { Settings } from "../settings";
import { reasonOf, StartupError } from "../startup-error";
import { inTransaction } from "../transaction";
import { BACKUP_FORMAT, Header, tableNamedBy } from "./format";
import { reseal, secretCheck } from "./secrets";

const BATCH_LENGTH = 1024 * 1024;

async function* linesIn(path: string): AsyncGenerator<string, void> {
  const decoder = new StringDecoder();
  let rest = "";
  try {
    for await (const chunk of pipeline(createReadStream(path), createGunzip(), () => {})) {
      const lines = (rest + decoder.write(chunk as Buffer)).split("\n");
      rest = lines.pop() ?? "";
      yield* lines;
    }
  } catch (error) {
    throw codeOf(error)?.startsWith("Z_")
      ? new StartupError(`${path} is not a whole Splitlane backup: ${reasonOf(error)}`)
      : error;
  }
}

async function readHeader(line: string, { supabase }: Settings): Promise<Header> {
  const value = parseObject(line);
  if (Number(value?.splitlane_backup) > BACKUP_FORMAT)
    throw new StartupError("The backup comes from a newer Splitlane. Upgrade this one");
  const header = Header.safeParse(value).data;
  if (!header) throw new StartupError("The file is not a Splitlane backup");
  await refuseNewer(header.migrations, "The backup");
  if (header.accounts && supabase)
    throw new StartupError(
      "The backup's accounts are embedded ones, which cannot move into Supabase. Unset SUPABASE_URL",
    );
  if (!header.accounts && !supabase)
    throw new StartupError(
      "The backup's accounts are in a Supabase project. Set SUPABASE_URL and SUPABASE_ANON_KEY to it",
    );
  return header;
}

/** A database that was started but never signed up to holds nothing of anyone's. */
async function clearUnused(client: pg.Client): Promise<void> {
  if (!(await appliedMigrations(client))) return;
  await client.query("LOCK splitlane.organizations");
  const used = await client.query("SELECT 1 FROM splitlane.organizations LIMIT 1");
  if (used.rowCount)
    throw new StartupError("The database already holds Splitlane data. Restore into an empty one");
  await client.query("DROP SCHEMA splitlane CASCADE");
}

async function insertRows(client: pg.Client, lines: AsyncIterable<string>): Promise<void> {
  let table = "";
  let batch = "";
  async function flush() {
    if (batch)
      await client.query(`INSERT INTO ${table} SELECT * FROM json_populate_recordset(NULL::${table}, $1)`, [
        `[${batch}]`,
      ]);
    batch = "";
  }
  for await (const line of lines) {
    const name = tableNamedBy(line);
    if (name !== null || batch.length > BATCH_LENGTH) await flush();
    if (name !== null) table = `splitlane.${client.escapeIdentifier(name)}`;
    else batch += batch ? `,${line}` : line;
  }
  await flush();
}

/** Each counter goes on from the highest number that was restored. */
async function resumeSequences(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ table: string; column: string }>(
    `SELECT format('splitlane.%I', table_name) AS table, column_name AS column FROM information_schema.columns
     WHERE table_schema = 'splitlane' AND column_default LIKE 'nextval(%'`,
  );
  for (const { table, column } of rows) {
    const highest = `max(${client.escapeIdentifier(column)})`;
    await client.query(`SELECT setval(pg_get_serial_sequence($1, $2), ${highest}) FROM ${table}`, [
      table,
      column,
    ]);
  }
}

function spooledIn({ spool }: Header): Entry[] {
  return spool.map(readEntry).map((entry) => {
    if (typeof entry !== "string") return entry;
    throw new StartupError(
      `The backup holds a spooled call that ${entry === "newer" ? "a newer Splitlane wrote" : "is damaged"}`,
    );
  });
}

async function restoreSpool(dataDir: string, entries: Entry[]): Promise<void> {
  const segments = new SegmentWriter(dataPath(dataDir, "spool"));
  for (let at = 0; at < entries.length; at += 1000)
    await segments.append(linesOf(entries.slice(at, at + 1000)));
  await segments.end();
}

/** Says whether the data had to move to another secret. */
async function settleSecret(
  client: pg.Client,
  header: Header,
  { secret, dataDir }: Settings,
): Promise<boolean> {
  const own = secret ?? (await readIfThere(dataPath(dataDir, "secret")));
  const source = header.secret ?? own;
  if (!source || !opens(source, await secretCheck(client)))
    throw new StartupError("Set SPLITLANE_SECRET to the value that it had when the backup was made");
  const target = own ?? (await storedSecret(dataDir, "secret", source));
  if (target !== source) await reseal(client, source, target);
  return target !== source;
}

/** All or nothing, and only into a database that nobody uses. A backup from an older version is migrated. */
export function restoreBackup(
  client: pg.Client,
  settings: Settings,
  path: string,
): Promise<{ resealed: boolean }> {
  return inTransaction(client, async () => {
    const lines = linesIn(path);
    const header = await readHeader((await lines.next()).value ?? "", settings);
    await clearUnused(client);
    const spooled = spooledIn(header);
    await applyMigrations(client, header.migrations);
    await insertRows(client, lines);
    await resumeSequences(client);
    await migrate(client);
    const resealed = await settleSecret(client, header, settings);
    if (header.accounts) await importAccounts(settings.dataDir, header.accounts);
    if (spooled.length > 0) await restoreSpool(settings.dataDir, spooled);
    return { resealed };
  });
}
