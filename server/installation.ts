import type { Sql } from "@/lib/db/sql";
import { createVault, type Vault } from "@/lib/secrets/vault";
import { storedSecret } from "./data-folder";
import type { Settings } from "./settings";
import { StartupError } from "./startup-error";

export function opens(secret: string, sealed: string): boolean {
  try {
    createVault(secret).open(sealed);
    return true;
  } catch {
    return false;
  }
}

/** The first start ties the database to its secret. Any later one must bring the same. */
export async function openVault(sql: Sql, settings: Pick<Settings, "secret" | "dataDir">): Promise<Vault> {
  const secret = settings.secret ?? (await storedSecret(settings.dataDir, "secret"));
  const vault = createVault(secret);
  await sql.query(
    "INSERT INTO splitlane.installation (id, secret_check) VALUES (1, $1) ON CONFLICT DO NOTHING",
    [vault.seal("splitlane")],
  );
  const [row] = await sql.query<{ secret_check: string }>("SELECT secret_check FROM splitlane.installation");
  if (!opens(secret, row?.secret_check ?? "")) {
    const source = settings.secret
      ? "SPLITLANE_SECRET"
      : `SPLITLANE_SECRET is not set, and the secret in ${settings.dataDir}`;
    throw new StartupError(`${source} is not the one that this database's provider keys are encrypted with`);
  }
  return vault;
}
