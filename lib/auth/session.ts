import { CLIENT_ADDRESS_HEADER } from "@/lib/http/client-address";
import type { User } from "@/lib/organizations/schema";
import { outageOf } from "./outage";
import type { AuthServices } from "./services";
import { supabaseFor } from "./supabase";

export type Session = ReturnType<typeof openSession>;

export const userOf = ({ id, email = "" }: { id: string; email?: string }): User => ({ id, email });

/** The cookie of one request. */
export function openSession(services: AuthServices, headers: Headers) {
  const { auth, setCookies, holdsSession } = supabaseFor(
    services.auth,
    services.appUrl,
    headers.get("cookie") ?? "",
  );
  /** Leaves the caller's cookie as it came. */
  const keepCookie = () => setCookies.clear();
  return {
    services,
    auth,
    address: headers.get(CLIENT_ADDRESS_HEADER) ?? "",
    keepCookie,

    /** Asks the auth service, so that a session that was signed out is over at once. Refreshes the cookie. */
    async user(): Promise<User | null> {
      const { data, error } = await auth.getUser();
      const outage = outageOf(error);
      if (!outage) return data.user && userOf(data.user);
      // Supabase's client drops a session whose refresh was rate limited, although its token is still good.
      if (!holdsSession()) keepCookie();
      throw outage;
    },

    writeCookies(reply: Headers): void {
      for (const line of setCookies.values()) reply.append("set-cookie", line);
      // A shared cache would hand this person's session to the next visitor.
      if (setCookies.size > 0) reply.set("cache-control", "no-store");
    },
  };
}
