/** Why a call that matched a test added no result to it. */
export const EXCLUSION_REASONS = [
  // Kept out of the test
  "stream_refused",
  "missing_variable",
  "unsupported_endpoint",
  "unsupported_feature",
  "provider_state",
  "invalid_request",
  // Refused after selection
  "guardrail_blocked",
  "insufficient_credits",
  "rate_limit_exceeded",
  "tpm_limit_exceeded",
] as const;
export type ExclusionReason = (typeof EXCLUSION_REASONS)[number];
