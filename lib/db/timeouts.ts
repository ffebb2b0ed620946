/** For the dashboard and for jobs. */
export const STATEMENT_TIMEOUT_MS = 60_000;

/** Starts a transaction's statements off with the settings that a pooler would not keep for a connection. */
export const localSettings = (timeoutMs: number): string =>
  `SELECT set_config('statement_timeout', '${timeoutMs}', true), set_config('idle_in_transaction_session_timeout', '${timeoutMs}', true), set_config('jit', 'off', true)`;
