import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PGLITE = "@electric-sql/pglite";
const CREATE = `import { PGlite } from "${PGLITE}"; await (await PGlite.create(process.argv[1])).close();`;

/** A database with nothing in it, not even Splitlane's tables. It is made once for each version of PGlite. */
async function emptyDatabase() {
  const { version } = JSON.parse(readFileSync(join(ROOT, "node_modules", PGLITE, "package.json"), "utf8"));
  const folder = join(ROOT, ".cache", `pglite-${version}`);
  if (existsSync(folder)) return folder;

  const draft = `${folder}-${randomUUID()}`;
  mkdirSync(draft, { recursive: true });
  try {
    await promisify(execFile)(process.execPath, ["--input-type=module", "-e", CREATE, draft], { cwd: ROOT });
    // Another test worker may have got there first.
    if (!existsSync(folder)) renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** Gives a data folder an empty embedded database, which a first start would take seconds to create. */
export async function withEmptyDatabase(dataDir) {
  cpSync(await emptyDatabase(), join(dataDir, "database"), { recursive: true });
  return dataDir;
}
