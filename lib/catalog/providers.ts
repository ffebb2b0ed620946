import { isDeepStrictEqual } from "node:util";
import { audit, auditCreation, auditEdit } from "@/lib/audit/record";
import type { Provider as ProviderRow } from "@/lib/db/generated/client";
import { ApiError, found } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { changeOrganization, ifTaken, transaction, type Transaction } from "@/lib/services/changes";
import { refuseWhileLive } from "@/lib/stored-tests/live-tests";
import { usesModel } from "@/lib/stored-tests/uses";
import { providerFacts } from "./catalog-facts";
import { type Destination, destinationOf, secretNeededAgain, shownDestination } from "./destination";
import { openHeaders, sealHeaders } from "./extra-headers";
import type { Provider, ProviderChange, ProviderDraft } from "./schema";

const present = (org: Actor, row: ProviderRow): Provider => ({
  id: row.id,
  name: row.name,
  ...shownDestination(row),
  has_api_key: row.api_key_sealed !== null,
  header_names: Object.keys(openHeaders(org.services.vault, row.headers_sealed)),
  created_at: row.created_at.toISOString(),
});

/** A secret that the change leaves out stays as it is. */
function sealSecrets({ services: { vault } }: Actor, { api_key, headers }: ProviderChange) {
  return {
    api_key_sealed: api_key === undefined ? undefined : api_key ? vault.seal(api_key) : null,
    headers_sealed: headers === undefined ? undefined : sealHeaders(vault, headers),
  };
}

function requireDestination(change: ProviderChange, current?: Destination): Destination {
  const next = destinationOf(change, current);
  if ("problem" in next) throw new ApiError("invalid", next.problem);
  return next;
}

export const requireProvider = async (db: Transaction, org: Actor, id: string) =>
  found(await db.provider.findUnique({ where: { id, organization_id: org.id } }), "Provider");

const modelsOf = (tx: Transaction, org: Actor, provider_id: string) =>
  tx.model.findMany({ where: { organization_id: org.id, provider_id }, select: { name: true } });

export const listProviders = async (org: Actor): Promise<Provider[]> =>
  (
    await org.services.prisma.provider.findMany({
      where: { organization_id: org.id },
      orderBy: { id: "asc" },
    })
  ).map((row) => present(org, row));

export function createProvider(org: Actor, draft: ProviderDraft): Promise<Provider> {
  const data = {
    organization_id: org.id,
    name: draft.name,
    ...requireDestination(draft),
    ...sealSecrets(org, draft),
  };
  return transaction(org.services.prisma, async (tx) => {
    const row = await tx.provider.create({ data }).catch(ifTaken("A provider"));
    await auditCreation(tx, org, "provider", row, providerFacts(org.services.vault, row));
    return present(org, row);
  });
}

export const updateProvider = (org: Actor, id: string, change: ProviderChange): Promise<Provider> =>
  changeOrganization(org, async (tx) => {
    const current = await requireProvider(tx, org, id);
    const next = requireDestination(change, current);
    if (!isDeepStrictEqual(shownDestination(next), shownDestination(current)))
      await refuseWhileLive(
        tx,
        org,
        "This provider cannot be pointed elsewhere",
        usesModel(await modelsOf(tx, org, id)),
      );
    const secret = next.base_url !== current.base_url && secretNeededAgain(present(org, current), change);
    if (secret)
      throw new ApiError("invalid", `Changing base_url needs the ${secret} again`, { field: secret });
    const row = await tx.provider
      .update({ where: { id }, data: { name: change.name, ...next, ...sealSecrets(org, change) } })
      .catch(ifTaken("A provider"));
    const { vault } = org.services;
    await auditEdit(tx, org, "provider", row, providerFacts(vault, current), providerFacts(vault, row));
    return present(org, row);
  });

export const deleteProvider = (org: Actor, id: string): Promise<Provider> =>
  changeOrganization(org, async (tx) => {
    await requireProvider(tx, org, id);
    const models = await modelsOf(tx, org, id);
    await refuseWhileLive(tx, org, "This provider cannot be deleted", usesModel(models));
    if (models.length > 0) {
      const names = models.map(({ name }) => name).join(", ");
      throw new ApiError("conflict", `This provider still serves ${names}. Delete or move its models first.`);
    }
    const row = await tx.provider.delete({ where: { id } });
    await audit(tx, org, "provider", row, "delete");
    return present(org, row);
  });
