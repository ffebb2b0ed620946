import pg from "pg";
import { log } from "@/lib/system/log";
import { localSettings } from "./timeouts";

/** The client waits this much longer than the server, so that it gives up only on a server that does not answer. */
export const CLIENT_GRACE_MS = 500;

export function createPool(config: pg.PoolConfig): pg.Pool {
  // A new connection has to plan every statement again, so an idle one outlasts the pauses of background work.
  const pool = new pg.Pool({
    application_name: "splitlane",
    keepAlive: true,
    idleTimeoutMillis: 300_000,
    ...config,
  });
  pool.on("error", (err) => log.debug({ err }, "An idle database connection failed"));
  // A connection that fails while it is lent out fails its query too; unheard, it would end the process.
  pool.on("connect", (client) => client.on("error", () => {}));
  return pool;
}

/** Gives each statement a transaction of its own to carry the settings. All three parts go out together, in one round trip. */
function setLocallyForEachStatement(pool: pg.Pool, timeoutMs: number): void {
  const plainQuery = pool.query.bind(pool);
  async function query(config: pg.QueryConfig, values?: unknown[]) {
    // It cannot run in a transaction, and waits for no lock.
    if (config.text.startsWith("VACUUM")) return plainQuery(config, values);
    const client = await pool.connect();
    try {
      const begun = client.query(`BEGIN; ${localSettings(timeoutMs)}`);
      const [, result] = await Promise.all([begun, client.query(config, values), client.query("COMMIT")]);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }
  Object.assign(pool, { query });
}

interface ServerPoolConfig extends pg.PoolConfig {
  /** False behind a pooler. */
  direct: boolean;
  timeoutMs: number;
}

/** The server itself ends any statement after `timeoutMs`, so none goes on holding a connection that its client has left. */
export function createServerPool({ direct, timeoutMs, options = "", ...config }: ServerPoolConfig): pg.Pool {
  // Options in the address would take the place of ours, so they are moved in front of them.
  const [address, search] = (config.connectionString ?? "").split(/\?(.*)/s);
  const query = new URLSearchParams(search);
  const theirs = query.get("options") ?? process.env.PGOPTIONS ?? "";
  if (direct) query.delete("options");
  const pool = createPool({
    ...config,
    connectionString: `${address}?${query}`,
    query_timeout: timeoutMs + CLIENT_GRACE_MS,
    ...(direct
      ? { options: `${theirs} ${options} -c statement_timeout=${timeoutMs} -c jit=off` }
      : { pipeline: true }),
  });
  if (!direct) setLocallyForEachStatement(pool, timeoutMs);
  return pool;
}

/** After a failure the idle connections may lead to a dead or demoted server, and each would fail in its turn. */
export async function dropIdleConnections(pool: pg.Pool): Promise<void> {
  const taken = Array.from({ length: pool.idleCount }, () =>
    pool.connect().then((client) => client.release(true)),
  );
  await Promise.allSettled(taken);
}
