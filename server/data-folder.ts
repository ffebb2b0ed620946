import { existsSync } from "node:fs";
import { chmod, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createDurably } from "@/lib/durable-file";
import { codeOf } from "@/lib/error-code";
import { randomToken } from "@/lib/secrets/tokens";
import { reasonOf, StartupError } from "./startup-error";

export async function prepareDataFolder(dataDir: string): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true, mode: 0o700 });
    await chmod(dataDir, 0o700);
  } catch (error) {
    throw new StartupError(`Cannot use the data folder ${dataDir}: ${reasonOf(error)}`);
  }
}

/** Reads a secret from the data folder, making it first if need be. Racing processes get the same one. */
export async function storedSecret(dataDir: string, name: string): Promise<string> {
  const path = join(dataDir, name);
  if (!existsSync(path)) {
    await createDurably(path, `${randomToken()}\n`).catch((error: unknown) => {
      if (codeOf(error) !== "EEXIST") throw error;
    });
  }
  return (await readFile(path, "utf8")).trim();
}
