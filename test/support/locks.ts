import pg from "pg";
import { onTestFinished } from "vitest";

/** Runs statements in a transaction that stays open, with their locks, until the returned function is called. */
export async function holdLocks(url, ...statements) {
  const client = new pg.Client(url);
  client.on("error", () => {});
  await client.connect();
  onTestFinished(() => client.end());
  await client.query("BEGIN");
  for (const statement of statements) await client.query(statement);
  return () => client.query("ROLLBACK");
}
