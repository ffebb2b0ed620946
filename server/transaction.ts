import type pg from "pg";

export async function inTransaction<Result>(
  client: pg.ClientBase,
  work: () => Promise<Result>,
  mode = "",
): Promise<Result> {
  await client.query(`BEGIN ${mode}`);
  try {
    const result = await work();
    await client.query("COMMIT");
    return result;
  } catch (error) {
    // If the connection is gone, so is the transaction, and the first error is the one to tell.
    await client.query("ROLLBACK").catch(() => {});
    throw error;
  }
}
