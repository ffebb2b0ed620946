import type { Transaction } from "@/lib/db/changes";
import type { Prisma } from "@/lib/db/generated/client";
import { runtime } from "@/lib/runtime";
import type { AuditEntry } from "./reports";
import type { TestRow } from "./rows";

/** Who changes a test: a person, or a part of Splitlane, which has no user id. */
export interface Author {
  id: string;
  user: { id: string | null; email: string };
}

export async function audit(
  tx: Transaction,
  by: Author,
  testId: string,
  action: string,
  details: object = {},
): Promise<void> {
  await tx.auditEvent.create({
    data: {
      organization_id: by.id,
      test_id: testId,
      action,
      user_id: by.user.id,
      actor: by.user.email,
      details: details as Prisma.InputJsonObject,
    },
  });
}

export async function auditTrail(test: TestRow): Promise<AuditEntry[]> {
  const rows = await runtime().prisma.auditEvent.findMany({
    where: { organization_id: test.organization_id, test_id: test.id },
    orderBy: [{ created_at: "desc" }, { id: "desc" }],
  });
  return rows.map(({ id, action, user_id, actor, details, created_at }) => ({
    id,
    action,
    user_id,
    actor,
    details: details as AuditEntry["details"],
    created_at: created_at.toISOString(),
  }));
}
