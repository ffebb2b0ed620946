import { existsSync } from "node:fs";
import { restoreBackup } from "../backup/restore-backup";
import { prepareDataFolder } from "../data-folder";
import { withConnection } from "../database";
import { readSettings } from "../settings";
import { failedTo, StartupError } from "../startup-error";
import type { Arguments } from "./command";

export async function run({ positionals: [path = ""] }: Arguments): Promise<void> {
  const settings = readSettings(process.env);
  if (!existsSync(path)) throw new StartupError(`There is no file ${path}`);
  await prepareDataFolder(settings.dataDir);
  const { resealed } = await withConnection(settings, (client) =>
    restoreBackup(client, settings, path),
  ).catch(failedTo("restore"));
  console.log(`Restored ${path}. Start Splitlane with these same settings, and sign in as before.`);
  if (resealed)
    console.log("The data now uses this installation's secret, so each webhook has a new signing secret.");
}
