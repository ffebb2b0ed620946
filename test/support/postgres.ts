import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { postgresFolder } from "../../scripts/programs.mjs";
import { freePort, until } from "./wait";

/** Tests that need a real server are skipped without one, except in CI, where they fail. */
export const hasPostgres = postgresFolder() !== null || Boolean(process.env.CI);

/** PostgreSQL refuses to run as root. */
export function unprivilegedUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

export async function query(url, text, values = []) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export async function changeSetting(url, name, value) {
  await query(url, `ALTER SYSTEM SET ${name} = ${value}`);
  await query(url, "SELECT pg_reload_conf()");
}

/** A new, empty database in the cluster that `url` points at. */
export async function createDatabase(url) {
  const name = `scratch_${randomBytes(6).toString("hex")}`;
  await query(url, `CREATE DATABASE ${name}`);
  return url.replace(/[^/]+$/, name);
}

/**
 * A scratch cluster on loopback, with PostgreSQL's own defaults: fsync and synchronous commit are on.
 * One that is never stopped or measured need not be `durable`. A standby has each commit before its primary confirms it.
 */
export async function startPostgres({ durable = true, standbyOf = null } = {}) {
  const programs = postgresFolder();
  if (!programs) throw new Error("PostgreSQL's server programs (initdb, pg_ctl) are not installed");
  const folder = mkdtempSync("/tmp/splitlane-postgres-");
  const user = unprivilegedUser();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const port = await freePort();
  const data = join(folder, "data");
  const run = (program, ...args) =>
    promisify(execFile)(join(programs, program), args, { ...user, cwd: folder });
  const options = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c max_connections=200 -c fsync=${durable}`;

  const cluster = {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    port,
    promote: () => run("pg_ctl", "promote", "-w", "-D", data),
    pid: () => parseInt(readFileSync(join(data, "postmaster.pid"), "utf8")),
    start: () =>
      run("pg_ctl", "start", "-w", "-t", "600", "-D", data, "-l", join(folder, "log"), "-o", options),
    /** `immediate` is a crash: the next start has to recover. */
    stop: (mode = "fast") => run("pg_ctl", "stop", "-w", "-D", data, "-m", mode),
    async remove() {
      await cluster.stop("immediate").catch(() => {});
      rmSync(folder, { recursive: true, force: true });
    },
  };
  if (standbyOf) await run("pg_basebackup", "-d", standbyOf.url, "-D", data, "-R", "-c", "fast", "--no-sync");
  else
    await run("initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync");
  await cluster.start();
  if (standbyOf) {
    await changeSetting(standbyOf.url, "synchronous_standby_names", "'*'");
    await until(
      "the standby is in step",
      async () =>
        (await query(standbyOf.url, "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'")).length,
    );
  }
  return cluster;
}
