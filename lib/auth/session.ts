import { type AuthError, isAuthRetryableFetchError } from "@supabase/supabase-js";
import { ApiError } from "@/lib/http/api-error";
import { CLIENT_ADDRESS_HEADER } from "@/lib/http/client-address";
import { runtime } from "@/lib/runtime";
import type { User } from "./schema";
import { supabaseFor } from "./supabase";

export type { User };
export type Session = ReturnType<typeof openSession>;

/** An auth service that is down or busy has not said no, so nobody is signed out over it. */
export function throwIfAuthDown(error: AuthError | null): void {
  if (error?.status === 429)
    throw new ApiError("throttled", "The sign-in service is busy. Try again in a few minutes.");
  if (error && (isAuthRetryableFetchError(error) || (error.status ?? 0) >= 500)) {
    throw new ApiError("unavailable", "The sign-in service is not answering. Try again shortly.", {
      cause: error,
    });
  }
}

export const userOf = ({ id, email = "" }: { id: string; email?: string }): User => ({ id, email });

/** The cookie of one request. */
export function openSession(headers: Headers) {
  const { auth, setCookies } = supabaseFor(runtime().auth, runtime().appUrl, headers.get("cookie") ?? "");
  return {
    auth,
    address: headers.get(CLIENT_ADDRESS_HEADER) ?? "",

    /** Asks the auth service, so that a session that was signed out is over at once. Refreshes the cookie. */
    async user(): Promise<User | null> {
      const { data, error } = await auth.getUser();
      throwIfAuthDown(error);
      return data.user && userOf(data.user);
    },

    writeCookies(reply: Headers): void {
      for (const line of setCookies.values()) reply.append("set-cookie", line);
    },
  };
}
