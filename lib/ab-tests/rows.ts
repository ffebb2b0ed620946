import type { Goal } from "@/lib/analysis/goal";
import { lookupName } from "@/lib/catalog/schema";
import type { Transaction } from "@/lib/db/changes";
import type { AbTest as StoredTest, Prisma } from "@/lib/db/generated/client";
import { found } from "@/lib/http/api-error";
import { takesCalls } from "./lifecycle";
import type { AbTest, Variant } from "./schema";

/** The JSON columns were checked on their way in. */
export type TestRow = Omit<StoredTest, "variants" | "goal"> & { variants: Variant[]; goal: Goal };

export const asTestRow = (row: StoredTest): TestRow => row as unknown as TestRow;

export const LIVE = {
  OR: [{ status: { in: ["running", "paused"] } }, { rollout_active: true }],
} satisfies Prisma.AbTestWhereInput;

export async function findTests(
  db: Transaction,
  orgId: string,
  where: Prisma.AbTestWhereInput = {},
): Promise<TestRow[]> {
  const rows = await db.abTest.findMany({
    where: { ...where, organization_id: orgId },
    orderBy: { id: "desc" },
  });
  return rows.map(asTestRow);
}

export const requireTest = async (db: Transaction, orgId: string, id: string): Promise<TestRow> =>
  found((await findTests(db, orgId, { id }))[0], "A/B test");

/** In any letter case, unless that is all that two variants' names differ by. */
export function findVariant({ variants }: TestRow, name: string): Variant | undefined {
  const loosely = variants.filter((variant) => variant.name.toLowerCase() === name.toLowerCase());
  return loosely.length === 1 ? loosely[0] : loosely.find((variant) => variant.name === name);
}

/** Whether every call that matches `test` matches `other` too. */
export const covers = (other: TestRow, test: TestRow): boolean =>
  other.model === null || (test.model !== null && lookupName(other.model) === lookupName(test.model));

function shadowOf(test: TestRow, others: TestRow[]): TestRow | undefined {
  if (test.status === "completed") return undefined;
  return others
    .filter((other) => takesCalls(other) && other.precedence < test.precedence && covers(other, test))
    .sort((a, b) => (a.precedence < b.precedence ? -1 : 1))[0];
}

export function presentTest(row: TestRow, others: TestRow[]): AbTest {
  const { precedence, checked_at, ...test } = row;
  return {
    ...test,
    shadowed_by: shadowOf(row, others)?.id ?? null,
    created_at: row.created_at.toISOString(),
    updated_at: row.updated_at.toISOString(),
    started_at: row.started_at?.toISOString() ?? null,
    completed_at: row.completed_at?.toISOString() ?? null,
  };
}

export const presentOne = async (db: Transaction, row: TestRow): Promise<AbTest> =>
  presentTest(row, await findTests(db, row.organization_id, LIVE));
