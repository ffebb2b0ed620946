import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client/sqlite3";
import { LRUCache } from "lru-cache";

/** Only a token's expiry can go unseen for this long. */
const REMEMBER_MS = 2000;

/**
 * Every dashboard call asks who its token belongs to, which is nearly half of its work. This remembers
 * the answer while nothing in the accounts' file has changed, so a sign-out or a reset still applies at once.
 */
export function rememberUsers(file: string, ask: typeof fetch): typeof fetch {
  const client = createClient({ url: pathToFileURL(file).href });
  const answers = new LRUCache<string, { version: unknown; body: string }>({ max: 1000, ttl: REMEMBER_MS });

  // SQLite changes this number with each commit of any other connection. It is null while one is writing.
  const readVersion = () =>
    client.execute("PRAGMA data_version").then(
      ({ rows }) => rows[0]?.[0],
      () => null,
    );

  return async (input, init) => {
    const token = new Headers(init?.headers).get("authorization");
    if (!token || init?.method !== "GET" || typeof input !== "string" || !input.endsWith("/user"))
      return ask(input, init);
    const version = await readVersion();
    const known = answers.get(token);
    if (known && known.version === version) return new Response(known.body);

    const reply = await ask(input, init);
    if (reply.ok && version != null) answers.set(token, { version, body: await reply.clone().text() });
    return reply;
  };
}
