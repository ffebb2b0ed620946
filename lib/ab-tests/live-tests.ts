import { lookupName } from "@/lib/catalog/schema";
import type { Transaction } from "@/lib/db/changes";
import { ApiError } from "@/lib/http/api-error";
import type { Actor } from "@/lib/organizations/actor";
import { findTests, LIVE, type TestRow } from "./rows";

/** What a running, paused or rolling-out test uses has to stay as it is. */
export async function refuseWhileLive(
  tx: Transaction,
  org: Actor,
  refusal: string,
  uses: (test: TestRow) => boolean,
): Promise<void> {
  const test = (await findTests(tx, org.id, LIVE)).find(uses);
  if (test) throw new ApiError("conflict", `${refusal} while the A/B test "${test.name}" is live`);
}

export const usesModel =
  (models: { name: string }[]) =>
  (test: TestRow): boolean => {
    const used = [test.model ?? "", ...test.variants.map(({ model }) => model)].map(lookupName);
    return models.some(({ name }) => used.includes(lookupName(name)));
  };
