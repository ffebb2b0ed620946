import { firstIdAt } from "@/lib/call-rows/ids";
import { sumOf } from "@/lib/values/sum-of";
import { packagePath } from "@/server/package-root";
import { signUp } from "../test/support/dashboard-client";
import { Organization, twoVariants } from "../test/support/organization";
import { query, startPostgres } from "../test/support/postgres";
import { startServer } from "../test/support/server";
import { inParallel } from "../test/support/wait";
import { later } from "./processes";

export const KEYS = 1000;
export const PRICES = { large: { input: 2.5, output: 10 }, small: { input: 0.15, output: 0.6 } };

async function serve(options) {
  const server = await startServer({ cli: packagePath("dist/cli.js"), ...options });
  later(server.remove);
  return server;
}

/** A gateway and a dashboard, on a PostgreSQL of their own with its default settings. */
export async function startInstallation(nodeArgs = [], settings = {}, { ownClock = false } = {}) {
  const postgres = await startPostgres();
  later(postgres.remove);
  const env = { DATABASE_URL: postgres.url, ...settings };
  const [gateway, dashboard] = await Promise.all(
    ["gateway", "dashboard"].map((only) => serve({ env, nodeArgs, ownClock, args: ["--only", only] })),
  );
  return {
    gateway,
    databaseUrl: postgres.url,
    owner: await signUp(dashboard.url),
    pids: [gateway.pid, dashboard.pid, postgres.pid()],
    passTime: (ms) => Promise.all([gateway, dashboard].map((server) => server.passTime(ms))),
  };
}

export async function startEmbedded(nodeArgs = []) {
  const gateway = await serve({ nodeArgs });
  return { gateway, owner: await signUp(gateway.url), pids: [gateway.pid] };
}

/** Providers, by the format in which they are called. `openai` takes Chat Completions, Responses and embeddings as they come. */
const PROVIDERS = {
  openai: { kind: "openai", host: "openai" },
  chat: { kind: "openai", host: "chat_only" },
  messages: { kind: "anthropic" },
  responses: { kind: "openai", host: "openai", upstream: "gpt-5-codex-" },
};

/** Adds a provider with a large and a small model, and starts a 50/50 test of them on end users. */
async function startTest(org, provider, servedBy, prefix) {
  const { upstream = "", ...fields } = PROVIDERS[servedBy];
  const { id } = await org.post("/providers", {
    name: servedBy,
    base_url: provider.url,
    api_key: "key",
    ...fields,
  });
  for (const [size, pricing] of Object.entries(PRICES))
    await org.post("/models", {
      name: prefix + size,
      upstream_model: upstream + size,
      provider_id: id,
      pricing,
    });
  return org.startTest({
    model: `${prefix}large`,
    assignment_unit: "end_user",
    streaming: "measure",
    variants: twoVariants(`${prefix}large`, `${prefix}small`),
  });
}

/**
 * An organization with its keys and a running test of the model `large`. `alsoServedBy` names a provider
 * for a second test, of `other-large`. A metered key has a budget and a rate limit.
 */
export async function splitlaneTarget(
  name,
  installation,
  provider,
  { metered = false, servedBy = "openai", alsoServedBy = null, keyCount = KEYS } = {},
) {
  const org = await Organization.create(installation.owner);
  if (metered) await org.patch("/organization", { credit_balance: 1e6 });
  const keys = await inParallel(keyCount, 4, () =>
    org.post("/keys", { name: "Key", ...(metered && { budget: 1e5, rpm: 100_000 }) }),
  );
  const running = await startTest(org, provider, servedBy, "");
  const tests = [running, ...(alsoServedBy ? [await startTest(org, provider, alsoServedBy, "other-")] : [])];
  const target = {
    ...installation,
    name,
    org,
    running,
    url: installation.gateway.url,
    pid: installation.gateway.pid,
    headersOf: (index) => ({ authorization: `Bearer ${keys[index % keys.length].key}` }),
    expectedRows: 0,

    /** Reading the rollup does the work that the round has left over, which is Splitlane's to pay for. */
    async finishRound(replies) {
      target.expectedRows += replies;
      let counted = 0;
      for (const test of tests) counted += sumOf((await org.read(test)).metrics, ({ requests }) => requests);
      if (counted !== target.expectedRows)
        throw new Error(`${name}: ${target.expectedRows} replies, but ${counted} in the rollup`);
    },

    async checkRows(since, replies) {
      if (!installation.databaseUrl) return;
      const [{ rows }] = await query(
        installation.databaseUrl,
        "SELECT count(*)::int AS rows FROM splitlane.requests WHERE organization_id = $1 AND id >= $2 AND purpose = 'traffic'",
        [org.id, firstIdAt(since)],
      );
      if (rows !== replies) throw new Error(`${name}: ${replies} replies, but ${rows} rows`);
    },
  };
  return target;
}
