import { existsSync } from "node:fs";
import { chmod, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { randomToken } from "@/lib/secrets/tokens";
import { createDurably } from "@/lib/system/durable-file";
import { codeOf } from "@/lib/system/error-code";
import { failedTo } from "./startup-error";

/** What the data folder holds. */
const ENTRIES = {
  database: "database",
  lock: "lock",
  accounts: "auth.db",
  accountsSecret: "auth-secret",
  lastPasswordReset: "auth-reset",
  secret: "secret",
  spool: "spool",
};

export const dataPath = (dataDir: string, entry: keyof typeof ENTRIES): string =>
  join(dataDir, ENTRIES[entry]);

export async function prepareDataFolder(dataDir: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 })
    .then(() => chmod(dataDir, 0o700))
    .catch(failedTo(`use the data folder ${dataDir}`));
}

export const readIfThere = async (path: string): Promise<string | null> =>
  existsSync(path) ? (await readFile(path, "utf8")).trim() : null;

/** Reads a secret from the data folder, storing `fresh` first if there is none. Racing processes get the same one. */
export async function storedSecret(
  dataDir: string,
  entry: "secret" | "accountsSecret",
  fresh = randomToken(),
): Promise<string> {
  const path = dataPath(dataDir, entry);
  if (!existsSync(path)) {
    await createDurably(path, `${fresh}\n`).catch((error: unknown) => {
      if (codeOf(error) !== "EEXIST") throw error;
    });
  }
  return (await readFile(path, "utf8")).trim();
}
