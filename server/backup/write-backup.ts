import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import type pg from "pg";
import { tablesWhere } from "@/lib/db/tables";
import { Spool } from "@/lib/gateway/recording/spool";
import { createDurably } from "@/lib/system/durable-file";
import { dataPath, readIfThere } from "../data-folder";
import { exportAccounts } from "../embedded/accounts";
import { opens } from "../installation";
import { appliedMigrations, refuseNewer } from "../migrate";
import type { Settings } from "../settings";
import { StartupError } from "../startup-error";
import { inTransaction } from "../transaction";
import { BACKUP_FORMAT, Header, tableLine } from "./format";
import { secretCheck } from "./secrets";

const PAGE_ROWS = 2000;

/** A database that has not been migrated yet lacks some of the listed tables. */
async function tablesToBackUp(client: pg.Client): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'splitlane'",
  );
  return tablesWhere(({ backup }) => backup === "whole").filter((table) =>
    rows.some(({ name }) => name === table),
  );
}

async function* linesOf(client: pg.Client, header: Header): AsyncGenerator<string> {
  yield `${JSON.stringify(header)}\n`;
  for (const name of await tablesToBackUp(client)) {
    yield tableLine(name);
    // As text, so that no number passes through a double.
    await client.query(
      `DECLARE pages CURSOR FOR SELECT row_to_json(t.*)::text AS json FROM splitlane.${client.escapeIdentifier(name)} t`,
    );
    for (let count = PAGE_ROWS; count === PAGE_ROWS;) {
      const { rows } = await client.query<{ json: string }>(`FETCH ${PAGE_ROWS} FROM pages`);
      count = rows.length;
      yield rows.map(({ json }) => `${json}\n`).join("");
    }
    await client.query("CLOSE pages");
  }
}

/** One moment of the database, with the embedded accounts. Says whether the secret is in it. */
export async function writeBackup(
  client: pg.Client,
  { dataDir, supabase }: Settings,
  path: string,
): Promise<boolean> {
  // Before the snapshot, so that a call which moves from the spool to the database meanwhile is in one of them.
  const files = [];
  for await (const entries of new Spool(dataPath(dataDir, "spool")).waiting()) files.push(entries);
  const spool = files.flat();

  async function write() {
    const migrations = await appliedMigrations(client);
    if (!migrations) throw new StartupError("The database holds no Splitlane data");
    await refuseNewer(migrations, "The database");
    await client.query("SET LOCAL extra_float_digits = 3");
    const stored = await readIfThere(dataPath(dataDir, "secret"));
    const secret = stored && opens(stored, await secretCheck(client)) ? stored : null;
    const accounts = supabase ? null : await exportAccounts(dataDir);
    const header = Header.parse({ splitlane_backup: BACKUP_FORMAT, migrations, secret, accounts, spool });
    // A failure on the way reaches the file's writer, which reads from the end of the pipeline.
    await createDurably(
      path,
      pipeline(Readable.from(linesOf(client, header)), createGzip({ level: 3 }), () => {}),
    );
    return secret !== null;
  }
  return inTransaction(client, write, "ISOLATION LEVEL REPEATABLE READ READ ONLY");
}
