import { existsSync } from "node:fs";
import { writeBackup } from "../backup/write-backup";
import { dataPath } from "../data-folder";
import { withConnection } from "../database";
import { readSettings } from "../settings";
import { failedTo, StartupError } from "../startup-error";
import type { Arguments } from "./command";

export async function run({ positionals: [path = ""] }: Arguments): Promise<void> {
  const settings = readSettings(process.env);
  if (existsSync(path)) throw new StartupError(`${path} is there already. Choose another name`);
  if (!settings.databaseUrl && !existsSync(dataPath(settings.dataDir, "database"))) {
    throw new StartupError(
      `There is no database in ${settings.dataDir}. Check SPLITLANE_DATA_DIR and DATABASE_URL`,
    );
  }
  const hasSecret = await withConnection(settings, (client) => writeBackup(client, settings, path)).catch(
    failedTo("back up"),
  );
  console.log(`Wrote ${path}`);
  console.log(
    hasSecret
      ? "It holds the secret that opens your provider keys, so keep it safe."
      : "Restoring it needs the same SPLITLANE_SECRET, which is not in the file.",
  );
}
