/** The code that Node, PostgreSQL and Prisma each put on their errors. */
export const codeOf = (error: unknown): string | null =>
  error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : null;
