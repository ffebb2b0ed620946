import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, inject } from "vitest";
import { signUp } from "./dashboard-client";
import { withEmptyDatabase } from "./embedded-folder";
import { startMockProvider } from "./mock-provider";
import { Organization } from "./organization";
import { createDatabase, hasPostgres } from "./postgres";
import { tidyUp } from "./seed";
import { QUICK_START, startServer } from "./server";

const EXIT_WITH_PARENT = new URL("exit-with-parent.mjs", import.meta.url).href;

/** For `describe.each`. The embedded database hides races, and the real one hides a second connection. */
export const DATABASES = hasPostgres ? ["embedded", "postgres"] : ["embedded"];

export const databaseEnv = async (database) =>
  database === "postgres" ? { DATABASE_URL: await createDatabase(inject("postgresUrl")) } : {};

/** A server and its signed-in `owner`. It logs all it can, so that tests see all that a log might give away. */
export async function startProduct(database, { env, nodeArgs = [], ownClock } = {}) {
  const dataDir = mkdtempSync(join(inject("runFolder"), "data-"));
  if (database === "embedded") await withEmptyDatabase(dataDir);
  const server = await startServer({
    env: {
      ...(await databaseEnv(database)),
      SPLITLANE_DATA_DIR: dataDir,
      SPLITLANE_LOG_LEVEL: "debug",
      ...env,
    },
    nodeArgs: [...QUICK_START, ...nodeArgs],
    ownClock,
  });
  return { server, owner: await signUp(server.url) };
}

/** This test worker's server on PostgreSQL. A worker runs one file at a time, so files take turns with it. */
let shared;
let suitesUsingIt = 0;

async function takeShared() {
  if (shared?.server.hasEnded) shared = null;
  shared ??= await startProduct("postgres", { nodeArgs: ["--import", EXIT_WITH_PARENT] });
  suitesUsingIt++;
  return shared;
}

async function releaseShared() {
  if (--suitesUsingIt === 0) await tidyUp(shared.server.databaseUrl, shared.owner.organization.id);
}

/**
 * Sets a new `suite.provider` for the suite's set-up and for each test. Copies and the judge go on after their test
 * has ended, and a shared provider would show their calls to the next one.
 */
export function useMockProviders(suite) {
  const started = [];
  const startNext = async () => void started.push((suite.provider = await startMockProvider()));
  beforeAll(startNext);
  beforeEach(() => {
    // So that late calls no longer run the last test's scripts.
    suite.provider.reset();
    return startNext();
  });
  afterAll(() => Promise.all(started.map((provider) => provider.stop())));
}

/**
 * Runs the product for the enclosing suite: `server`, its `owner`, and for each test a new `org` and
 * a new mock `provider`. Any `database` will do unless one is named.
 *
 * Other files use the same server, so ask for `ownServer` to stop it or leave it damaged, and for
 * `ownClock` to call `passTime`. With settings, or on the embedded database, a suite has its own anyway.
 */
export function useProduct({ database = DATABASES.at(-1), env, nodeArgs, ownServer, ownClock } = {}) {
  const isShared = database === "postgres" && !(env || nodeArgs || ownServer || ownClock);
  const product = {};
  beforeAll(async () => {
    Object.assign(
      product,
      await (isShared ? takeShared() : startProduct(database, { env, nodeArgs, ownClock })),
    );
  });
  beforeEach(async () => {
    product.org = await Organization.create(product.owner);
  });
  afterAll(async () => {
    if (product.server) await (isShared ? releaseShared() : product.server.remove());
  });
  // Last, so that the providers stop first, and the server has no open call to wait for.
  useMockProviders(product);
  return product;
}
