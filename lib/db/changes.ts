import { codeOf } from "@/lib/error-code";
import { ApiError } from "@/lib/http/api-error";
import { runtime } from "@/lib/runtime";
import type { Prisma } from "./generated/client";

/** The embedded database has one connection: inside a transaction, use this and nothing else. */
export type Transaction = Prisma.TransactionClient;

/**
 * Every change to an organization goes through here. Raising the version tells each gateway to read
 * the configuration again, and locks the organization's row, so its changes happen one at a time.
 */
export function changeOrganization<Result>(
  orgId: string,
  change: (tx: Transaction) => Promise<Result>,
  prisma = runtime().prisma,
): Promise<Result> {
  return prisma.$transaction(async (tx) => {
    await tx.$executeRaw`UPDATE splitlane.organizations SET config_version = config_version + 1 WHERE id = ${orgId}::uuid`;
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
