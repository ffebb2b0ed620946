import { runtime } from "@/lib/runtime";
import { ApiError } from "./api-error";

export interface Limit {
  name: string;
  uses: number;
  seconds: number;
  message: string;
}

const RECENT = "SELECT at FROM unnest(t.used_at) at WHERE at > now() - make_interval(secs => $2)";

/** Counts one use in a sliding window that all processes share, or throws 429. A refused use is not counted. */
export async function throttle({ name, uses, seconds, message }: Limit): Promise<void> {
  const { sql } = runtime();
  const taken = await sql.query(
    `INSERT INTO splitlane.throttles AS t (name, used_at) VALUES ($1, ARRAY[now()])
     ON CONFLICT (name) DO UPDATE SET used_at = ARRAY(${RECENT}) || now()::timestamptz(3)
     WHERE cardinality(ARRAY(${RECENT})) < $3 RETURNING 1`,
    [name, seconds, uses],
  );
  if (taken.length > 0) return;
  const [oldest] = await sql.query<{ age: number | null }>(
    `SELECT extract(epoch FROM now() - (SELECT min(at) FROM (${RECENT}) recent)) AS age FROM splitlane.throttles t WHERE name = $1`,
    [name, seconds],
  );
  const wait = Math.min(seconds, Math.max(1, Math.ceil(seconds - (oldest?.age ?? seconds))));
  throw new ApiError("throttled", `${message} Try again in ${wait} s.`, {
    headers: { "retry-after": String(wait) },
  });
}

export async function clearThrottles(limits: Limit[]): Promise<void> {
  await runtime().prisma.throttle.deleteMany({ where: { name: { in: limits.map(({ name }) => name) } } });
}
