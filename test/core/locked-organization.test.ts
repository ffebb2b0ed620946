import { describe, expect, test } from "vitest";
import { startCostTest, THIRD_OF_THE_PRICE } from "../support/audience";
import { ledger, settled } from "../support/ledger";
import { holdLocks } from "../support/locks";
import { answerFor } from "../support/mock-answers";
import { respond } from "../support/mock-provider";
import { Organization } from "../support/organization";
import { hasPostgres } from "../support/postgres";
import { useProduct } from "../support/product";
import { inParallel, until } from "../support/wait";

describe.skipIf(!hasPostgres)("while another organization is locked", () => {
  const product = useProduct({ database: "postgres" });

  /** A metered organization with a frozen test, whose two units' calls are not folded yet. */
  async function furnish(org) {
    await org.addModels(product.provider.url, "openai", { ...THIRD_OF_THE_PRICE, slow: {} });
    await org.patch("/organization", { credit_balance: 100 });
    const app = await org.addKey();
    const running = await startCostTest(org);
    await app.chat("large", { user: "folded" });
    await org.read(running);
    await app.chat("large", { user: "queued" });
    await org.act(running, "pause", { mode: "freeze" });
    return { org, app, running };
  }

  async function expectServed({ app }) {
    const users = ["folded", "queued", "new"];
    const replies = await inParallel(30, 6, (index) => app.chat("large", { user: users[index % 3] }));
    expect(replies.map(({ status, variant }) => [status, variant !== null])).toEqual(
      replies.map((_, index) => [200, index % 3 < 2]),
    );
    const items = [{ metric: "thumbs_up", value: true, request_id: replies[0].id }];
    expect((await app.post("/feedback", items)).body).toEqual({ recorded: 1 });
  }

  async function expectCounted({ org, running }) {
    expect((await org.read(running, "results")).total).toBe(22);
    expect(await ledger(product.server.databaseUrl, org.id)).toEqual(settled(100));
  }

  test("by its billing row, calls are served, recorded and settled", async () => {
    const [locked, other] = [
      await furnish(product.org),
      await furnish(await Organization.create(product.owner)),
    ];
    let answer;
    product.provider.on("slow", (call, response) => (answer = () => respond(response, answerFor(call))));
    const underWay = locked.app.chat("slow");
    await until("the provider has the call", () => answer);
    const release = await holdLocks(
      product.server.databaseUrl,
      `SELECT FROM splitlane.organization_billing WHERE organization_id = '${locked.org.id}' FOR UPDATE`,
    );

    // The locked organization has calls waiting to be admitted and one waiting to be settled.
    const refused = inParallel(12, 12, () => locked.app.chat("large"));
    answer();
    await expectServed(other);
    await expectCounted(other);
    expect(new Set((await refused).map(({ status }) => status))).toEqual(new Set([503]));
    expect((await underWay).status).toBe(200);

    await release();
    await locked.org.rows(3);
    expect(await ledger(product.server.databaseUrl, locked.org.id)).toEqual(settled(100));
    expect((await locked.app.chat("large")).status).toBe(200);
  });

  test("by its key's meter and its counts of left-out calls, nobody else is cut off", async () => {
    const [locked, other] = [
      await furnish(product.org),
      await furnish(await Organization.create(product.owner)),
    ];
    const leftOut = ({ app }) => app.chat("large", { stream: true });
    await leftOut(locked);
    const logged = product.server.output.length;
    const release = await holdLocks(
      product.server.databaseUrl,
      `SELECT FROM splitlane.key_meters WHERE key_id = '${locked.app.id}' FOR UPDATE`,
      `SELECT FROM splitlane.exclusions WHERE organization_id = '${locked.org.id}' FOR UPDATE`,
    );
    const refused = Promise.all([leftOut(locked), leftOut(other), locked.app.chat("small")]);
    await expectServed(other);
    expect((await refused).map(({ status }) => status)).toEqual([400, 400, 503]);
    expect(product.server.output.slice(logged)).not.toContain("cannot be reached");

    await release();
    const counted = async ({ org, running }) => (await org.read(running, "health")).exclusions[0]?.calls;
    await until(
      "both have their counts",
      async () => (await counted(locked)) === 2 && (await counted(other)) === 1,
    );
  });

  test.each([
    ["the lock on its totals", (id) => `SELECT splitlane.lock_totals('${id}', true)`],
    [
      "the rows of its totals",
      (id) => `SELECT FROM splitlane.usage_totals WHERE organization_id = '${id}' FOR UPDATE`,
    ],
  ])("by %s, calls and feedback go on, its own too", async (_what, lock) => {
    const [locked, other] = [
      await furnish(product.org),
      await furnish(await Organization.create(product.owner)),
    ];
    const release = await holdLocks(product.server.databaseUrl, lock(locked.org.id));
    await expectServed(locked);
    // More readers than the process has connections.
    const reads = inParallel(12, 12, () => locked.org.read(locked.running, "results"));
    await expectServed(other);
    await expectCounted(other);

    // More checks than the monitor has places, all of them due before the other organization's.
    for (let count = 0; count < 5; count++) await startCostTest(locked.org);
    const later = await startCostTest(other.org);
    await until(
      "the other's test is checked",
      async () => (await other.org.read(later, "history")).length > 0,
    );

    await release();
    expect(new Set((await reads).map(({ total }) => total))).toEqual(new Set([22]));
  });
});
