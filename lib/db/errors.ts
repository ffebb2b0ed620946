import { codeOf } from "@/lib/system/error-code";

// Node's socket errors; PostgreSQL's connection, resource and shutdown classes; Prisma's own.
const DOWN_CODES = /^(E[A-Z_]+$|08|53|57P|P1\d{3}$|P2024$|P2028$|P2037$)/;
const DOWN_MESSAGES =
  /connection terminated|terminating connection|timeout|database system is|reach database|not queryable/i;

export const isDatabaseDown = (error: unknown): boolean =>
  error instanceof Error && (DOWN_CODES.test(codeOf(error) ?? "") || DOWN_MESSAGES.test(error.message));

/** The database refused the data itself, so sending it again cannot help. */
export const isBadData = (error: unknown): boolean => /^(22|23|54)...$/.test(codeOf(error) ?? "");

/** A statement gave up waiting for a lock, and changed nothing. */
export const isLockTimeout = (error: unknown): boolean => codeOf(error) === "55P03";
