import pino from "pino";

/**
 * Errors from the database and from providers can quote a row or a body in their details, so only
 * what identifies the fault is kept.
 */
function describeError(error: unknown) {
  if (!(error instanceof Error)) return { type: typeof error };
  const quotesData = error instanceof SyntaxError || error.name.startsWith("PrismaClient");
  return {
    type: error.name,
    code: "code" in error ? error.code : undefined,
    message: quotesData ? undefined : error.message,
    at: error.stack?.split("\n").filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line)),
  };
}

export const log = pino(
  {
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
  },
  process.stderr,
);
