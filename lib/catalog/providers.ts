import type { Provider as ProviderRow } from "@/lib/db/generated/client";
import { ApiError, found } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { changeOrganization, ifTaken, type Transaction } from "@/lib/services/changes";
import { refuseWhileLive, usesModel } from "@/lib/stored-tests/live-tests";
import type { Provider, ProviderChange, ProviderDraft, ProviderKind } from "./schema";

const present = ({ id, name, kind, base_url, api_key_sealed, created_at }: ProviderRow): Provider => ({
  id,
  name,
  kind,
  base_url,
  has_api_key: api_key_sealed !== null,
  created_at: created_at.toISOString(),
});

const sealKey = (org: Actor, apiKey: string | null | undefined) =>
  apiKey ? org.services.vault.seal(apiKey) : null;

function addressFor(kind: ProviderKind, baseUrl: string | null | undefined): string | null {
  if (kind === "simulated") return null;
  if (!baseUrl) throw new ApiError("invalid", "base_url is required");
  return baseUrl;
}

export const requireProvider = async (db: Transaction, org: Actor, id: string) =>
  found(
    await db.provider.findUnique({ where: { id, organization_id: org.id }, include: { models: true } }),
    "Provider",
  );

export const listProviders = async (org: Actor): Promise<Provider[]> =>
  (
    await org.services.prisma.provider.findMany({
      where: { organization_id: org.id },
      orderBy: { id: "asc" },
    })
  ).map(present);

export function createProvider(
  org: Actor,
  { name, kind, base_url, api_key }: ProviderDraft,
): Promise<Provider> {
  const data = {
    organization_id: org.id,
    name,
    kind,
    base_url: addressFor(kind, base_url),
    api_key_sealed: sealKey(org, api_key),
  };
  return org.services.prisma.provider.create({ data }).then(present, ifTaken("A provider"));
}

export const updateProvider = (org: Actor, id: string, change: ProviderChange): Promise<Provider> =>
  changeOrganization(org, async (tx) => {
    const current = await requireProvider(tx, org, id);
    const kind = change.kind ?? current.kind;
    const base_url = addressFor(kind, change.base_url === undefined ? current.base_url : change.base_url);
    if (base_url !== current.base_url || kind !== current.kind) {
      await refuseWhileLive(tx, org, "This provider cannot be pointed elsewhere", usesModel(current.models));
    }
    // Otherwise anyone who may edit a provider could have its key sent to a server of their own.
    if (base_url !== current.base_url && current.api_key_sealed && change.api_key === undefined) {
      throw new ApiError("invalid", "Changing base_url needs the api_key again");
    }
    const api_key_sealed = change.api_key === undefined ? undefined : sealKey(org, change.api_key);
    return tx.provider
      .update({ where: { id }, data: { name: change.name, kind, base_url, api_key_sealed } })
      .then(present, ifTaken("A provider"));
  });

export const deleteProvider = (org: Actor, id: string): Promise<Provider> =>
  changeOrganization(org, async (tx) => {
    const { models } = await requireProvider(tx, org, id);
    await refuseWhileLive(tx, org, "This provider cannot be deleted", usesModel(models));
    if (models.length > 0) {
      const names = models.map(({ name }) => name).join(", ");
      throw new ApiError("conflict", `This provider still serves ${names}. Delete or move its models first.`);
    }
    return present(await tx.provider.delete({ where: { id } }));
  });
