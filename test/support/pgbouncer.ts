import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemProgram } from "../../scripts/programs.mjs";
import { query, unprivilegedUser } from "./postgres";
import { freePort, until } from "./wait";

export const hasPgBouncer = systemProgram("pgbouncer") !== null || Boolean(process.env.CI);

/** PgBouncer in transaction mode, in front of the database at `databaseUrl`. */
export async function startPgBouncer(databaseUrl, poolSize = 4) {
  const direct = new URL(databaseUrl);
  const folder = mkdtempSync("/tmp/splitlane-pgbouncer-");
  chmodSync(folder, 0o755);
  const port = await freePort();
  const settings = [
    "[databases]",
    `app = host=127.0.0.1 port=${direct.port} dbname=${direct.pathname.slice(1)} user=postgres`,
    "[pgbouncer]",
    "listen_addr = 127.0.0.1",
    `listen_port = ${port}`,
    "unix_socket_dir =",
    "auth_type = any",
    "pool_mode = transaction",
    `default_pool_size = ${poolSize}`,
    "server_login_retry = 1",
    // Resetting after each transaction shows up anything that relies on a connection's state.
    "server_reset_query_always = 1",
  ];
  const file = join(folder, "pgbouncer.ini");
  writeFileSync(file, `${settings.join("\n")}\n`);
  const child = spawn(systemProgram("pgbouncer"), [file], { stdio: "ignore", ...unprivilegedUser() });
  const url = `postgresql://postgres@127.0.0.1:${port}/app`;
  await until("PgBouncer answers", () => query(url, "SELECT").catch(() => null));
  return {
    url,
    async stop() {
      if (child.kill()) await once(child, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}
