// A routine is a SQL function, or a row type that functions pass to each other. Each is a .sql file under
// lib/, named after it. It is installed at start-up if it has changed, so changing one takes no migration.
import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type pg from "pg";
import { TESTED_ENDPOINTS } from "@/lib/formats";
import { ADMISSION_SQL } from "@/lib/gateway/admission/admission";
import { EXCLUSION_SQL } from "@/lib/gateway/recording/exclusions";
import { ENTRY_SQL } from "@/lib/gateway/recording/write-entries";
import { MEASURED_METRICS } from "@/lib/metrics/built-in";
import { PRIVACY_SQL } from "@/lib/privacy/sql-parts";
import { QUALITY_SQL } from "@/lib/quality/sql-parts";
import { SEARCH_SQL } from "@/lib/requests/sql-parts";
import { codeOf } from "@/lib/system/error-code";
import { metricSql } from "@/lib/totals/metric-sql";
import { packagePath, packageVersion } from "./package-root";

/** What `{{name}}` stands for in a file. These are made from the lists of columns and metrics. */
export const SQL_PARTS: Record<string, string> = {
  ...ADMISSION_SQL,
  ...ENTRY_SQL,
  ...EXCLUSION_SQL,
  ...PRIVACY_SQL,
  ...QUALITY_SQL,
  ...SEARCH_SQL,
  ...metricSql(MEASURED_METRICS),
  tested_endpoints: TESTED_ENDPOINTS.map((path) => `'${path}'`).join(", "),
};

/** Starts the comment on each installed routine, and is followed by a version and a hash. */
const MARK = "splitlane routine ";
const CANNOT_REPLACE = "42P13";

/** Each routine's text, by its name. */
export type Routines = Map<string, string>;

export async function readRoutines(parts = SQL_PARTS): Promise<Routines> {
  const folder = packagePath("lib");
  const routines: Routines = new Map();
  for (const path of (await readdir(folder, { recursive: true }))
    .filter((each) => each.endsWith(".sql"))
    .sort()) {
    const sql = (await readFile(join(folder, path), "utf8")).replace(
      /\{\{(\w+)\}\}/g,
      (_slot, name: string) => {
        if (parts[name] === undefined) throw new Error(`lib/${path} names {{${name}}}, which nothing fills`);
        return parts[name];
      },
    );
    routines.set(basename(path, ".sql"), sql);
  }
  return routines;
}

const namesIn = (sql: string) => Array.from(sql.matchAll(/splitlane\.(\w+)/g), ([, name = ""]) => name);

/** Each name comes after the routines that its text uses. */
function inOrderOfUse(routines: Routines): Set<string> {
  const seen = new Set<string>();
  const ordered = new Set<string>();
  function visit(name: string): void {
    const sql = routines.get(name);
    if (sql === undefined || seen.has(name)) return;
    seen.add(name);
    for (const used of namesIn(sql)) visit(used);
    ordered.add(name);
  }
  for (const name of routines.keys()) visit(name);
  return ordered;
}

interface Installed {
  name: string;
  /** As DROP and COMMENT name it. */
  object: string;
  comment: string | null;
}

const INSTALLED = `
  SELECT proname AS name, 'FUNCTION ' || oid::regprocedure AS object, obj_description(oid, 'pg_proc') AS comment
  FROM pg_proc WHERE pronamespace = 'splitlane'::regnamespace
  UNION ALL
  SELECT typname, 'TYPE ' || t.oid::regtype, obj_description(t.oid, 'pg_type')
  FROM pg_type t JOIN pg_class c ON c.oid = t.typrelid WHERE typnamespace = 'splitlane'::regnamespace AND c.relkind = 'c'`;

const listInstalled = async (client: pg.ClientBase) => (await client.query<Installed>(INSTALLED)).rows;

/** Functions that take a dropped type go with it, and are installed again in their turn. */
async function drop(client: pg.ClientBase, routines: Installed[]): Promise<void> {
  for (const { object } of routines) await client.query(`DROP ${object.replace(" ", " IF EXISTS ")} CASCADE`);
}

/** Replaces a function in place where it can, which does not disturb a process that is calling it. */
async function replace(client: pg.ClientBase, sql: string, earlier: Installed[]): Promise<void> {
  await drop(
    client,
    earlier.filter(({ object }) => object.startsWith("TYPE")),
  );
  await client.query("SAVEPOINT routine");
  await client.query(sql).catch(async (error: unknown) => {
    if (codeOf(error) !== CANNOT_REPLACE) throw error;
    await client.query("ROLLBACK TO routine");
    await drop(client, earlier);
    await client.query(sql);
  });
}

/** The version that installed a routine, and the hash of its text. Both are empty for a function of someone else's. */
function markOf({ comment }: Installed): { version: string; hash: string } {
  const [version = "", hash = ""] = comment?.startsWith(MARK) ? comment.slice(MARK.length).split(" ") : [];
  return { version, hash };
}

/** A connection keeps the ids of the types in a function's body, so a function has to be replaced along with them. */
function hashOf(sql: string, routines: Routines): string {
  const types = namesIn(sql)
    .map((name) => routines.get(name) ?? "")
    .filter((used) => used.includes("CREATE TYPE"));
  return hash("sha256", sql + types.join(""));
}

async function install(
  client: pg.ClientBase,
  name: string,
  sql: string,
  earlier: Installed[],
): Promise<Installed> {
  await replace(client, sql, earlier);
  const versions = (await listInstalled(client)).filter((each) => each.name === name);
  // A function with other parameters is a second one of the same name, and then the first has to go.
  const current =
    versions.find(({ object }) => !earlier.some((each) => each.object === object)) ?? versions[0];
  if (!current) throw new Error(`${name}.sql makes no function or type of that name`);
  await drop(
    client,
    versions.filter((each) => each !== current),
  );
  return current;
}

/**
 * Makes the database's routines equal to these, unless a later version has installed its own, which
 * serve this one too. Call it under the migration lock. Gives the names that it installed.
 */
export async function installRoutines(
  client: pg.ClientBase,
  routines: Routines,
  version = packageVersion(),
): Promise<string[]> {
  let installed = await listInstalled(client);
  if (installed.some((each) => markOf(each).version.localeCompare(version, "en", { numeric: true }) > 0))
    return [];

  const changed: string[] = [];
  for (const name of inOrderOfUse(routines)) {
    const sql = routines.get(name) ?? "";
    const wanted = hashOf(sql, routines);
    const earlier = installed.filter((each) => each.name === name);
    let current = earlier.length === 1 ? earlier.find((each) => markOf(each).hash === wanted) : undefined;
    const mark = `${MARK}${version} ${wanted}`;
    if (current?.comment === mark) continue;
    if (!current) {
      current = await install(client, name, sql, earlier);
      installed = await listInstalled(client);
      changed.push(name);
    }
    await client.query(`COMMENT ON ${current.object} IS ${client.escapeLiteral(mark)}`);
  }
  await drop(
    client,
    installed.filter((each) => markOf(each).hash && !routines.has(each.name)),
  );
  return changed;
}
