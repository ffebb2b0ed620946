import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { codeOf } from "@/lib/system/error-code";
import { dataPath } from "../data-folder";
import { StartupError } from "../startup-error";

/**
 * Two processes in one PGlite folder would corrupt it. An open SQLite write transaction is a lock
 * that the kernel holds: it ends the moment its process dies, and not while that process only sleeps.
 */
export async function lockFolder(dataDir: string): Promise<() => void> {
  const client = createClient({ url: pathToFileURL(dataPath(dataDir, "lock")).href });
  try {
    const transaction = await client.transaction("write");
    return () => {
      transaction.close();
      client.close();
    };
  } catch (error) {
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    throw new StartupError(`The data folder ${dataDir} is in use by another Splitlane process`);
  }
}
