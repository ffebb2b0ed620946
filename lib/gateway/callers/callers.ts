import { LRUCache } from "lru-cache";
import { Batcher } from "@/lib/db/batcher";
import type { Sql } from "@/lib/db/sql";
import { GatewayError, unavailable } from "@/lib/http/gateway-error";
import type { Vault } from "@/lib/secrets/vault";
import type { Caller, OrganizationConfig } from "./config";
import { loadConfig } from "./load-config";

type KeyRow = Omit<Caller, "config"> & { hash: string; version: number };

const VERSIONS = "SELECT id, config_version AS version FROM splitlane.organizations WHERE id = ANY ($1)";

const KEYS = `
  SELECT k.key_hash AS hash, k.organization_id AS "orgId", k.id AS "keyId", k.user_id AS "userId", k.team_id AS "teamId",
    k.budget_nanos IS NOT NULL AS "hasBudget", coalesce(k.rpm, k.tpm) IS NOT NULL AS "hasRateLimit", o.config_version AS version
  FROM splitlane.keys k JOIN splitlane.organizations o ON o.id = k.organization_id
  WHERE k.key_hash = ANY ($1) AND k.revoked_at IS NULL`;

/**
 * Finds the caller behind a key. Every call asks the database for its organization's version, and
 * what was read earlier is used only while that stands: a change applies from the next call on.
 */
export class Callers {
  private readonly known = new LRUCache<string, { version: number; caller: Caller }>({ max: 50_000 });
  private readonly configs = new Map<string, { version: number; config: Promise<OrganizationConfig> }>();

  private readonly versions = new Batcher(async (orgIds: string[]) => {
    const rows = await this.sql.query<{ id: string; version: number }>(VERSIONS, [[...new Set(orgIds)]]);
    return orgIds.map((id) => rows.find((row) => row.id === id)?.version);
  });

  private readonly keys = new Batcher(async (hashes: string[]) => {
    const rows = new Map((await this.sql.query<KeyRow>(KEYS, [hashes])).map((row) => [row.hash, row]));
    return hashes.map((hash) => rows.get(hash));
  });

  constructor(
    private readonly sql: Sql,
    private readonly vault: Vault,
  ) {}

  async authenticate(keyHash: string): Promise<Caller> {
    const known = this.known.get(keyHash);
    if (known && (await this.versions.submit(known.caller.orgId).catch(unavailable)) === known.version)
      return known.caller;
    this.known.delete(keyHash);

    const row = await this.keys.submit(keyHash).catch(unavailable);
    if (!row) throw new GatewayError("invalid_api_key", "This API key is unknown or has been revoked");
    const { version, orgId, keyId, userId, teamId, hasBudget, hasRateLimit } = row;
    const config = await this.configOf(orgId, version).catch(unavailable);
    // Made with a spread, every caller would have a shape of its own in V8, and each of its fields would be slow to read.
    const caller = { orgId, keyId, userId, teamId, hasBudget, hasRateLimit, config };
    this.known.set(keyHash, { version, caller });
    return caller;
  }

  /** The configuration at `version` or later. Calls that need it at the same time share one read. */
  private configOf(orgId: string, version: number): Promise<OrganizationConfig> {
    const loaded = this.configs.get(orgId);
    if (loaded?.version === version) return loaded.config;
    const config = loadConfig(this.sql, this.vault, orgId);
    this.configs.set(orgId, { version, config });
    config.catch(() => this.configs.delete(orgId));
    return config;
  }
}
