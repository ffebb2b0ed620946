import pg from "pg";
import { Breaker } from "@/lib/db/breaker";
import { CLIENT_GRACE_MS, createPool, createServerPool, dropIdleConnections } from "@/lib/db/pool";
import { type Sql, sqlOn } from "@/lib/db/sql";
import { STATEMENT_TIMEOUT_MS } from "@/lib/db/timeouts";
import { migrate } from "./migrate";
import type { Settings } from "./settings";
import { failedTo, reasonOf, StartupError } from "./startup-error";
import { inTransaction } from "./transaction";

export interface Database {
  embedded: boolean;
  /** For the dashboard and for background work. */
  pool: pg.Pool;
  /** For the statements that a call waits on: short deadlines, and never behind a report. */
  callSql: Breaker;
  close(): Promise<void>;
}

/** How long a statement that a call waits on may take. After that the database counts as away. */
const CALL_TIMEOUT_MS = 2000;
/** The embedded database cannot end a statement, and on its one connection a call can be behind a report. */
const EMBEDDED_CALL_TIMEOUT_MS = 5000;

function callBreaker(sql: Sql, deadlineMs: number, pools: pg.Pool[]): Breaker {
  return new Breaker(sql, deadlineMs, () => {
    for (const pool of pools) void dropIdleConnections(pool);
  });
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
    throw new StartupError(`Cannot connect to the database: ${reasonOf(error)}`, { cause: error });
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
    query_timeout: STATEMENT_TIMEOUT_MS,
  });
  return {
    embedded: true,
    pool,
    callSql: callBreaker(sqlOn(pool), EMBEDDED_CALL_TIMEOUT_MS, []),
    close: () => pool.end().then(stop),
  };
}

/** A pooler greets its clients with a process id of its own making. */
async function isDirect(client: pg.Client): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
  return "processID" in client && rows[0]?.pid === client.processID;
}

async function openServer(connectionString: string): Promise<Database> {
  await migrateAt({ connectionString });
  const direct = await withClient({ connectionString }, isDirect);
  const pool = createServerPool({
    connectionString,
    direct,
    max: 8,
    connectionTimeoutMillis: 10_000,
    timeoutMs: STATEMENT_TIMEOUT_MS,
  });
  const callPool = createServerPool({
    connectionString,
    direct,
    max: 6,
    options: "-c plan_cache_mode=force_generic_plan -c enable_seqscan=off",
    connectionTimeoutMillis: CALL_TIMEOUT_MS,
    timeoutMs: CALL_TIMEOUT_MS,
  });
  const pools = [pool, callPool];
  const callSql = callBreaker(
    sqlOn(callPool, { prepared: direct }),
    CALL_TIMEOUT_MS + CLIENT_GRACE_MS,
    pools,
  );
  const close = async () => void (await Promise.all(pools.map((each) => each.end())));
  return { embedded: false, pool, callSql, close };
}

/** Opens the database and brings it up to date. */
export const openDatabase = ({ databaseUrl, dataDir }: Location): Promise<Database> =>
  databaseUrl ? openServer(databaseUrl) : openEmbedded(dataDir);
