import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import type pg from "pg";
import { createDurably } from "@/lib/durable-file";
import { Spool } from "@/lib/gateway/recording/spool";
import { dataPath, readIfThere } from "../data-folder";
import { exportAccounts } from "../embedded/accounts";
import { opens } from "../installation";
import { appliedMigrations } from "../migrate";
import type { Settings } from "../settings";
import { StartupError } from "../startup-error";
import { inTransaction } from "../transaction";
import { BACKUP_FORMAT, Header, tableLine } from "./format";
import { secretCheck } from "./secrets";

const PAGE_ROWS = 2000;

// Each table comes after those that it refers to, so that its rows can be put back in this order.
const TABLES = `
  WITH RECURSIVE ranked (id, depth) AS (
    SELECT oid, 0 FROM pg_class WHERE relnamespace = 'splitlane'::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
    UNION SELECT c.conrelid, depth + 1 FROM ranked JOIN pg_constraint c ON c.confrelid = id AND c.conrelid <> id
  )
  SELECT relname AS name FROM ranked JOIN pg_class ON oid = id WHERE relnamespace = 'splitlane'::regnamespace
  GROUP BY 1 ORDER BY max(depth), 1`;

async function* linesOf(client: pg.Client, header: Header): AsyncGenerator<string> {
  yield `${JSON.stringify(header)}\n`;
  for (const { name } of (await client.query<{ name: string }>(TABLES)).rows) {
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
  const spool = await new Spool(dataPath(dataDir, "spool")).waiting();

  async function write() {
    const migrations = await appliedMigrations(client);
    if (!migrations) throw new StartupError("The database holds no Splitlane data");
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
