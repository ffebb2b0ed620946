import type { Transaction } from "@/lib/services/changes";
import { lookupName } from "@/lib/values/lookup-name";
import { type ModelProfile, profileOf } from "./rules";

export type ProfileFinder = (model: string) => ModelProfile | undefined;

/** Finds those of an organization's models that are among `names`, as the gateway sees them. */
export async function readProfiles(db: Transaction, orgId: string, names: string[]): Promise<ProfileFinder> {
  const rows = await db.model.findMany({
    where: { organization_id: orgId, lookup_name: { in: [...new Set(names.map(lookupName))] } },
    include: { provider: true },
  });
  const profiles = new Map(rows.map((row) => [row.lookup_name, profileOf(row)]));
  return (model) => profiles.get(lookupName(model));
}
