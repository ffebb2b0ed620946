import { afterAll, beforeAll, beforeEach } from "vitest";
import { signUp } from "./dashboard-client";
import { Organization } from "./organization";
import { untilRecovered } from "./outages";
import { startPostgres } from "./postgres";
import { useMockProviders, useProduct } from "./product";
import { QUICK_START, startGatewayBeside, startServer } from "./server";

/** What `useProduct` gives, and two more `gateways`, each its own process, on the same database. */
export function useGateways() {
  const product = useProduct({ database: "postgres" });
  beforeAll(async () => {
    product.gateways = await Promise.all([1, 2].map(() => startGatewayBeside(product.server)));
    await untilRecovered(product.gateways);
  });
  afterAll(() => Promise.all((product.gateways ?? []).map((gateway) => gateway.remove())));
  return product;
}

/** A dashboard and two gateways, each its own process, on a PostgreSQL of their own. */
export function useCluster({ ownClock } = {}) {
  const cluster = {};
  beforeAll(async () => {
    cluster.postgres = await startPostgres();
    const env = { DATABASE_URL: cluster.postgres.url };
    // Together, on an empty database, so that they race to migrate it.
    [cluster.dashboard, ...cluster.gateways] = await Promise.all(
      ["dashboard", "gateway", "gateway"].map((only) =>
        startServer({ env, args: ["--only", only], nodeArgs: QUICK_START, ownClock }),
      ),
    );
    await untilRecovered(cluster.gateways);
    cluster.owner = await signUp(cluster.dashboard.url);
  });
  beforeEach(async () => {
    cluster.org = await Organization.create(cluster.owner);
  });
  afterAll(async () => {
    await Promise.all([cluster.dashboard, ...(cluster.gateways ?? [])].map((server) => server?.remove()));
    await cluster.postgres?.remove();
  });
  useMockProviders(cluster);
  return cluster;
}
