import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { useGateways } from "../support/cluster";
import { ledger } from "../support/ledger";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { Organization } from "../support/organization";
import { hasPostgres } from "../support/postgres";
import { failWith, hangAfter, leaveAfter } from "../support/streams";
import { inParallel, until } from "../support/wait";

describe.skipIf(!hasPostgres)("two gateways on one PostgreSQL", () => {
  const cluster = useGateways();

  const PRICE = { input: 0.37, output: 913.7 };
  const KINDS = ["answer", "stream", "error", "rescued", "broken", "abort", "unpriced"];

  async function setUp(org) {
    const { provider } = cluster;
    await org.addModels(provider.url, "openai", {
      ...Object.fromEntries(
        ["answer", "stream", "error", "broken", "abort"].map((name) => [name, { pricing: PRICE }]),
      ),
      rescued: { pricing: { input: 1, output: 1 }, fallbacks: ["answer"] },
      unpriced: { pricing: null },
    });
    provider.on("error", failWith(500));
    provider.on("rescued", failWith(503));
    provider.on("broken", (call, response) => respond(response, answerFor(call).slice(0, 3)));
    provider.on("abort", hangAfter(2));
  }

  test("never overspend, and balance plus charges is the starting credit to the nano-dollar", async () => {
    const calls = fc.array(
      fc.record({
        kind: fc.constantFrom(...KINDS),
        gateway: fc.nat(1),
        limit: fc.integer({ min: 20, max: 40 }),
      }),
      { minLength: 60, maxLength: 120 },
    );
    const seen = new Set();
    await fc.assert(
      fc.asyncProperty(
        calls,
        fc.integer({ min: 5, max: 40 }),
        fc.integer({ min: 5, max: 40 }),
        async (planned, budgetCents, creditCents) => {
          const org = await Organization.create(cluster.owner);
          await setUp(org);
          await org.patch("/organization", { credit_balance: creditCents / 100 });
          const key = await org.addKey({ budget: budgetCents / 100 });
          await inParallel(planned.length, 8, async (index) => {
            const { kind, gateway, limit } = planned[index];
            const app = key.at(cluster.gateways[gateway].url);
            if (kind === "abort") return leaveAfter(app, { model: kind, max_tokens: limit }, "Hello");
            seen.add(
              (await app.chat(kind, { max_tokens: limit, stream: kind === "stream" || kind === "broken" }))
                .status,
            );
          });
          await until(
            "every hold is settled",
            async () => (await org.get("/organization")).credit_held === 0,
          );
          expect(await ledger(cluster.server.databaseUrl, org.id)).toEqual({
            credit: creditCents * 1e7,
            held: 0,
            held_on_keys: 0,
          });
          const [{ spend }] = await org.get("/keys");
          expect(spend).toBeGreaterThan(0);
          expect(spend).toBeLessThanOrEqual(Math.min(budgetCents, creditCents) / 100);
        },
      ),
      { seed: 1, numRuns: 12, endOnFailure: true },
    );
    expect(seen).toEqual(new Set([200, 402, 500]));
  });

  test("share a key's budget and its rate limit", async () => {
    const { org, provider } = cluster;
    await org.addModels(provider.url, "openai", { dear: { pricing: { input: 0, output: 1000 } } });
    provider.on("dear", async (call, response) =>
      respond(response, await sleep(50, answerFor(call, { output: 300 }))),
    );
    for (const [limits, served] of [
      [{ budget: 1 }, 3],
      [{ rpm: 7 }, 7],
    ]) {
      const key = await org.addKey(limits);
      const replies = await inParallel(40, 40, (index) =>
        key.at(cluster.gateways[index % 2].url).chat("dear", { max_tokens: 300 }),
      );
      expect(replies.filter(({ status }) => status === 200)).toHaveLength(served);
    }
  });
});
