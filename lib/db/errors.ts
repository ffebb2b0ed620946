import { codeOf } from "@/lib/system/error-code";

const NETWORK_CODES = /^(ECONN[A-Z]+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH)$/;
// PostgreSQL's connection, resource and operator classes, a read-only server and a lock's timeout; then Prisma's own.
const DOWN_CODES = /^(08|53|57|25006$|55P03$|P1\d{3}$|P2024$|P2028$|P2037$)/;
const DOWN_MESSAGES =
  /connection terminated|terminating connection|timeout|database system is|reach database|not queryable|read-only transaction|^connect E/i;

/** The database cannot be reached or written for now, and may be again. */
export function isDatabaseDown(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = codeOf(error) ?? "";
  return (
    NETWORK_CODES.test(code) ||
    DOWN_CODES.test(code) ||
    DOWN_MESSAGES.test(error.message) ||
    isDatabaseDown(error.cause)
  );
}

/** The database refused the data itself, so sending it again cannot help. */
export const isBadData = (error: unknown): boolean => /^(22|23|54)...$/.test(codeOf(error) ?? "");

/** A statement gave up waiting for a lock, and changed nothing. */
export const isLockTimeout = (error: unknown): boolean => codeOf(error) === "55P03";

/** The SQL functions that wait only briefly for a row. */
const IMPATIENT = /admit_calls|settle_calls|restore_holds|count_exclusions/;

/** The lock was on one organization's row, which says nothing of the database as a whole. */
export function isOrganizationLocked(error: unknown): boolean {
  if (!isLockTimeout(error)) return false;
  const { where = "" } = error as { where?: string };
  return IMPATIENT.test(where) && !where.includes("LOCK TABLE");
}
