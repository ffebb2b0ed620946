import type { Prisma } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import { ApiError } from "@/lib/http/api-error";
import { codeOf } from "@/lib/system/error-code";
import type { Scope } from "./services";

/** The embedded database has one connection: inside a transaction, use this and nothing else. */
export type Transaction = Prisma.TransactionClient;

/** Plain SQL as part of a transaction. */
export const sqlIn = (tx: Transaction): Pick<Sql, "query"> => ({
  query: (text, values = []) => tx.$queryRawUnsafe(text, ...values),
});

/**
 * Every change to an organization goes through here. Raising the version tells each gateway to read
 * the configuration again, and locks the organization's row, so its changes happen one at a time.
 */
export function changeOrganization<Result>(
  org: Scope<"prisma">,
  change: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return org.services.prisma.$transaction(async (tx) => {
    await tx.$executeRaw`UPDATE splitlane.organizations SET config_version = config_version + 1 WHERE id = ${org.id}::uuid`;
    return change(tx);
  });
}

/** Uniqueness is the database's to check. This gives its refusal a message: `.catch(ifTaken("A team"))`. */
export const ifTaken =
  (what: string) =>
  (error: unknown): never => {
    throw codeOf(error) === "P2002"
      ? new ApiError("conflict", `${what} with this name already exists`)
      : error;
  };
