import pg from "pg";
import { type Sql, sqlOn } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import { migrate } from "./migrate";
import type { Settings } from "./settings";
import { failedTo, reasonOf, StartupError } from "./startup-error";
import { inTransaction } from "./transaction";

export interface Database {
  embedded: boolean;
  /** For the dashboard and for background work. */
  pool: pg.Pool;
  /** For the statements that a call waits on: short deadlines, and never behind a report. */
  callSql: Sql;
  close(): Promise<void>;
}

function createPool(config: pg.PoolConfig): pg.Pool {
  // A new connection has to plan every statement again, so an idle one outlasts the pauses of background work.
  const pool = new pg.Pool({
    application_name: "splitlane",
    keepAlive: true,
    idleTimeoutMillis: 300_000,
    ...config,
  });
  pool.on("error", (err) => log.warn({ err }, "An idle database connection failed"));
  // A connection that fails while it is lent out fails its query too; unheard, it would end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

type Location = Pick<Settings, "databaseUrl" | "dataDir">;

/** A connection of its own, with no deadline on a statement. */
async function withClient<Result>(
  config: pg.ClientConfig,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  let client: pg.Client;
  try {
    client = new pg.Client({ ...config, connectionTimeoutMillis: 10_000 });
    await client.connect();
  } catch (error) {
    throw new StartupError(`Cannot connect to the database: ${reasonOf(error)}`);
  }
  // The statement that is cut off fails too, and reports it.
  client.on("error", () => {});
  return use(client).finally(() => client.end());
}

const migrateAt = (config: pg.ClientConfig) =>
  withClient(config, (client) =>
    inTransaction(client, () => migrate(client)).catch(failedTo("migrate the database")),
  );

const startEmbedded = async (dataDir: string) =>
  (await import("./embedded/database")).startEmbeddedDatabase(dataDir);

/** For a command that works on the database as it stands: nothing is migrated. */
export async function withConnection<Result>(
  { databaseUrl, dataDir }: Location,
  use: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  if (databaseUrl) return withClient({ connectionString: databaseUrl }, use);
  const { connection, stop } = await startEmbedded(dataDir);
  return withClient(connection, use).finally(stop);
}

async function openEmbedded(dataDir: string): Promise<Database> {
  const { connection, stop } = await startEmbedded(dataDir);
  await migrateAt(connection).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  // PGlite is one session: statements from two connections would mix.
  const pool = createPool({
    ...connection,
    max: 1,
    idleTimeoutMillis: 0,
    connectionTimeoutMillis: 30_000,
    query_timeout: 60_000,
  });
  return { embedded: true, pool, callSql: sqlOn(pool), close: () => pool.end().then(stop) };
}

/** A pooler greets its clients with a process id of its own making. */
async function isDirect(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  return "processID" in client && rows[0]?.pid === client.processID;
}

async function openServer(connectionString: string): Promise<Database> {
  await migrateAt({ connectionString });
  const prepared = await withClient({ connectionString }, isDirect);
  const pool = createPool({
    connectionString,
    max: 8,
    connectionTimeoutMillis: 10_000,
    query_timeout: 60_000,
  });
  const callPool = createPool({
    connectionString,
    max: 6,
    options: prepared ? "-c plan_cache_mode=force_generic_plan -c enable_seqscan=off -c jit=off" : undefined,
    connectionTimeoutMillis: 2_000,
    query_timeout: 3_000,
  });
  const close = async () => void (await Promise.all([pool.end(), callPool.end()]));
  return { embedded: false, pool, callSql: sqlOn(callPool, { prepared }), close };
}

/** Opens the database and brings it up to date. */
export const openDatabase = ({ databaseUrl, dataDir }: Location): Promise<Database> =>
  databaseUrl ? openServer(databaseUrl) : openEmbedded(dataDir);
