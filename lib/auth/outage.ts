import { type AuthError, isAuthRetryableFetchError } from "@supabase/supabase-js";
import { ApiError } from "@/lib/http/api-error";

/** 409 is Supabase's answer to too many refreshes of one session at once. */
const BUSY_STATUSES = [409, 429];

/** An auth service that is down or busy has not said no, so nobody is signed out over it. */
export function outageOf(error: AuthError | null): ApiError | null {
  if (!error) return null;
  if (BUSY_STATUSES.includes(error.status ?? 0))
    return new ApiError("throttled", "The sign-in service is busy. Try again in a few minutes.");
  // An answer that is not JSON came from something in front of the service, or from the wrong address.
  const isDown =
    isAuthRetryableFetchError(error) || (error.status ?? 0) >= 500 || error.name === "AuthUnknownError";
  return isDown
    ? new ApiError("unavailable", "The sign-in service is not answering. Try again shortly.", {
        cause: error,
      })
    : null;
}

export function throwIfAuthDown(error: AuthError | null): void {
  const outage = outageOf(error);
  if (outage) throw outage;
}
