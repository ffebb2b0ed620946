import type { Vault } from "@/lib/secrets/vault";

/** Signs each delivery to an organization's webhook. */
export const webhookSecret = (vault: Vault, orgId: string): string => vault.derive(`webhook:${orgId}`);
