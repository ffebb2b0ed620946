import { NIL } from "uuid";
import { Batcher } from "@/lib/db/batcher";
import type { Sql } from "@/lib/db/sql";
import type { Vault } from "@/lib/secrets/vault";
import { lookupName } from "@/lib/values/lookup-name";
import type { Caller, OrganizationConfig } from "./config";
import { loadConfig } from "./load-config";
import type { ModelParts } from "./stored-models";

export type KnownKey = Omit<Caller, "config"> & { hash: string; revoked: boolean; changedIn: number };

const KEYS_AT_A_TIME = 5000;
const NOTHING_YET = -1;

const VERSION = "SELECT config_version AS version FROM splitlane.organizations WHERE id = $1";

const KEYS_AFTER = `
  SELECT key_hash AS hash, organization_id AS "orgId", id AS "keyId", user_id AS "userId", team_id AS "teamId",
    budget_nanos IS NOT NULL AS "hasBudget", rpm, tpm, nullif(models, '{}') AS models, revoked_at IS NOT NULL AS revoked, changed_in AS "changedIn"
  FROM splitlane.keys WHERE organization_id = $1 AND (changed_in, id) > ($2, $3) ORDER BY changed_in, id LIMIT ${KEYS_AT_A_TIME}`;

/** What this process knows of one organization. There is one configuration for all its keys, so none keeps an old one alive. */
export class KnownOrganization {
  /** All that is known is of this version or a later one. */
  version = NOTHING_YET;
  config: OrganizationConfig | null = null;
  private modelParts: ModelParts = new Map();

  private readonly refreshes = new Batcher<null, undefined>(async () => {
    await this.read();
    return [];
  });

  /** `keys` is shared by all organizations, and goes by a key's hash. */
  constructor(
    private readonly id: string,
    private readonly keys: Map<string, KnownKey>,
    private readonly sql: Sql,
    private readonly vault: Vault,
  ) {}

  /** Reads what has changed. Those who ask at the same time share one read. */
  refresh(): Promise<void> {
    return this.refreshes.submit(null);
  }

  private async read(): Promise<void> {
    const [row] = await this.sql.query<{ version: number }>(VERSION, [this.id]);
    const version = row?.version ?? NOTHING_YET;
    if (version === this.version) return;
    // The database has gone back in time, as after a restore, so nothing that was known can be trusted.
    if (version < this.version) this.forget();
    if (!row) return;

    let after: [number, string] = [this.version + 1, NIL];
    for (let count = KEYS_AT_A_TIME; count === KEYS_AT_A_TIME;) {
      const keys: KnownKey[] = await this.sql.query<KnownKey>(KEYS_AFTER, [this.id, ...after]);
      for (const key of keys) {
        key.models &&= key.models.map(lookupName);
        this.keys.set(key.hash, key);
        after = [key.changedIn, key.keyId];
      }
      count = keys.length;
    }
    const { config, parts } = await loadConfig(this.sql, this.vault, this.id, this.modelParts);
    this.config = config;
    this.modelParts = parts;
    this.version = version;
  }

  private forget(): void {
    for (const [hash, { orgId }] of this.keys) if (orgId === this.id) this.keys.delete(hash);
    this.modelParts = new Map();
    this.version = NOTHING_YET;
  }
}
