import type { Sql } from "@/lib/db/sql";
import { ApiError } from "@/lib/http/api-error";
import type { Services } from "@/lib/services/services";

export interface Limit {
  name: string;
  uses: number;
  seconds: number;
  message: string;
}

const RECENT = "SELECT at FROM unnest(t.used_at) at WHERE at > $3::timestamptz - make_interval(secs => $2)";

/** Counts one use in a sliding window that all processes share, or throws 429. A refused use is not counted. */
export async function throttle(
  { sql, clock }: Services,
  { name, uses, seconds, message }: Limit,
): Promise<void> {
  const now = clock.now();
  const taken = await sql.query(
    `INSERT INTO splitlane.throttles AS t (name, used_at) VALUES ($1, ARRAY[$3::timestamptz])
     ON CONFLICT (name) DO UPDATE SET used_at = ARRAY(${RECENT}) || $3::timestamptz
     WHERE cardinality(ARRAY(${RECENT})) < $4 RETURNING 1`,
    [name, seconds, now, uses],
  );
  if (taken.length > 0) return;
  const [oldest] = await sql.query<{ age: number | null }>(
    `SELECT extract(epoch FROM $3::timestamptz - (SELECT min(at) FROM (${RECENT}) recent)) AS age FROM splitlane.throttles t WHERE name = $1`,
    [name, seconds, now],
  );
  const wait = Math.min(seconds, Math.max(1, Math.ceil(seconds - (oldest?.age ?? seconds))));
  throw new ApiError("throttled", `${message} Try again in ${wait} s.`, {
    headers: { "retry-after": String(wait) },
  });
}

export async function clearThrottles({ prisma }: Services, limits: Limit[]): Promise<void> {
  await prisma.throttle.deleteMany({ where: { name: { in: limits.map(({ name }) => name) } } });
}

/** No limit looks back as far as an hour. */
export async function pruneThrottles(sql: Sql, now: Date): Promise<void> {
  await sql.query(
    "DELETE FROM splitlane.throttles WHERE used_at[cardinality(used_at)] < $1::timestamptz - interval '1 hour'",
    [now],
  );
}
