import { afterAll, beforeAll, beforeEach, inject } from "vitest";
import { signUp } from "./dashboard-client";
import { startMockProvider } from "./mock-provider";
import { Organization } from "./organization";
import { createDatabase, hasPostgres } from "./postgres";
import { startServer } from "./server";

/** For `describe.each`. The embedded database hides races, and the real one hides a second connection. */
export const DATABASES = hasPostgres ? ["embedded", "postgres"] : ["embedded"];

export const databaseEnv = async (database) =>
  database === "postgres" ? { DATABASE_URL: await createDatabase(inject("postgresUrl")) } : {};

/**
 * Runs the product for the enclosing suite: `server`, its `owner`, a mock `provider`, and before each
 * test a new `org`. Any `database` will do unless one is named.
 */
export function useProduct({ database = DATABASES.at(-1), env = {}, nodeArgs } = {}) {
  const product = {};
  beforeAll(async () => {
    product.provider = await startMockProvider();
    product.server = await startServer({ env: { ...(await databaseEnv(database)), ...env }, nodeArgs });
    product.owner = await signUp(product.server.url);
  });
  beforeEach(async () => {
    product.provider.reset();
    product.org = await Organization.create(product.owner);
  });
  afterAll(async () => {
    await product.provider?.stop();
    await product.server?.remove();
  });
  return product;
}
