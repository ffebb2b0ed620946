import type { Prisma } from "@/lib/db/generated/client";
import type { Transaction } from "@/lib/services/changes";
import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import type { AuditEntry } from "./report-schema";

/** Who changes a test: a person, or a part of Splitlane, which has no user id. */
export interface Author extends Scope<"prisma" | "sql" | "clock"> {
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
      created_at: by.services.clock.now(),
    },
  });
}

export async function auditTrail(org: Scope, test: TestRow): Promise<AuditEntry[]> {
  const rows = await org.services.prisma.auditEvent.findMany({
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
