/** A fault that the operator can mend. The command line prints its message as one line, with no stack. */
export class StartupError extends Error {}

/** For `.catch()`: turns any failure of a step into one line that names the step. */
export const failedTo =
  (step: string) =>
  (error: unknown): never => {
    throw error instanceof StartupError
      ? error
      : new StartupError(`Cannot ${step}: ${reasonOf(error)}`, { cause: error });
  };

/** A failed connection to several addresses has no message of its own, only a code. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || ("code" in error ? String(error.code) : error.name);
}
