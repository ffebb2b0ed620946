import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { type Client, createClient, type InValue } from "@libsql/client";
import { hash } from "bcryptjs";
import { dataPath } from "../data-folder";
import { StartupError } from "../startup-error";
import { startEmbeddedAuth } from "./auth";

// Supabase Lite has no admin API, so these work on its SQLite file, which a running server may have open too.

const TABLES = ["auth.users", "auth.identities"] as const;
const BCRYPT_COST = 10;

type Row = Record<string, InValue>;
export type Accounts = Record<(typeof TABLES)[number], Row[]>;

async function withAccounts<Result>(
  dataDir: string,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const path = dataPath(dataDir, "accounts");
  if (!existsSync(path))
    throw new StartupError(
      `There are no embedded accounts in ${dataDir}. Check SPLITLANE_DATA_DIR and SUPABASE_URL`,
    );
  const client = createClient({ url: pathToFileURL(path).href });
  await client.execute("PRAGMA busy_timeout = 5000");
  return use(client).finally(() => client.close());
}

/** Sessions are left out: everyone signs in again after a restore. */
export const exportAccounts = (dataDir: string): Promise<Accounts> =>
  withAccounts(dataDir, async (client) => {
    const [users, identities] = await client.batch(
      TABLES.map((table) => `SELECT * FROM "${table}"`),
      "read",
    );
    return { "auth.users": users?.rows ?? [], "auth.identities": identities?.rows ?? [] };
  });

/** Can be run again, should the restore that it is part of fail later. */
export async function importAccounts(dataDir: string, accounts: Accounts): Promise<void> {
  // Starting the service makes its tables.
  await startEmbeddedAuth(dataDir);
  await withAccounts(dataDir, async (client) => {
    for (const { id = null, email = null } of accounts["auth.users"]) {
      const taken = await client.execute('SELECT 1 FROM "auth.users" WHERE email = ? AND id <> ?', [
        email,
        id,
      ]);
      if (taken.rows.length > 0)
        throw new StartupError(`${dataDir} already has another account for ${email}. Use a new data folder`);
    }
    const inserts = [];
    for (const table of TABLES) {
      // This leaves out generated columns, which take no value.
      const columns = (await client.execute("SELECT name FROM pragma_table_info(?)", [table])).rows.map(
        ({ name }) => String(name),
      );
      for (const row of accounts[table]) {
        const given = columns.filter((column) => column in row);
        const sql = `INSERT OR REPLACE INTO "${table}" ("${given.join('", "')}") VALUES (${given.map(() => "?").join(", ")})`;
        inserts.push({ sql, args: given.map((column) => row[column] ?? null) });
      }
    }
    await client.batch(inserts, "write");
  });
}

/** Also ends the account's sessions, and lifts the limit on failed sign-ins. */
export async function setPassword(dataDir: string, email: string, password: string): Promise<void> {
  await withAccounts(dataDir, async (client) => {
    const [user] = (await client.execute('SELECT id FROM "auth.users" WHERE email = ?', [email])).rows;
    if (!user?.id) throw new StartupError(`No account has the e-mail address ${email}`);
    await client.batch(
      [
        [
          'UPDATE "auth.users" SET encrypted_password = ? WHERE id = ?',
          [await hash(password, BCRYPT_COST), user.id],
        ],
        ['DELETE FROM "auth.refresh_tokens" WHERE user_id = ?', [user.id]],
        ['DELETE FROM "auth.sessions" WHERE user_id = ?', [user.id]],
      ],
      "write",
    );
  });
  await writeFile(dataPath(dataDir, "lastPasswordReset"), new Date().toISOString());
}
