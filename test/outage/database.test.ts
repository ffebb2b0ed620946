import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { startCostTest } from "../support/audience";
import { ledger, settled } from "../support/ledger";
import { send } from "../support/http";
import { expectRecorded, startLoad } from "../support/load";
import { holdLocks } from "../support/locks";
import { answerFor } from "../support/mock-answers";
import { respond, startMockProvider } from "../support/mock-provider";
import { Application, Organization } from "../support/organization";
import { OUTAGES, readiness, startFailingSite, untilRecovered } from "../support/outages";
import { hasPgBouncer } from "../support/pgbouncer";
import { hasPostgres, query } from "../support/postgres";
import { runCli, startServer } from "../support/server";
import { inParallel, until } from "../support/wait";

const TOKEN = "a-token-for-the-metrics";
/** Each call of `dear` holds and costs one cent. */
const DEAR = { pricing: { input: 0, output: 2000 } };
const oneCent = (app, model = "dear") => app.chat(model, { max_tokens: 5 });
const statuses = (replies) => replies.map(({ status }) => status);
const served = (replies) => statuses(replies).filter((status) => status === 200).length;

describe.skipIf(!hasPostgres).each(hasPgBouncer ? [false, true] : [false])(
  "two gateways (through PgBouncer: %s)",
  (pooled) => {
    let site, provider, org, gateways;

    beforeAll(async () => {
      provider = await startMockProvider();
      site = await startFailingSite({ pooled, env: { SPLITLANE_METRICS_TOKEN: TOKEN }, ownClock: true });
      ({ gateways } = site);
    });
    beforeEach(async () => {
      provider.reset();
      await untilRecovered([site.dashboard, ...gateways]);
      org = await Organization.create(site.owner);
      await org.addModels(provider.url, "openai", { large: {}, small: {}, dear: DEAR, slow: DEAR });
    });
    afterAll(() => Promise.all([provider?.stop(), site?.remove()]));

    const atBoth = (key) => gateways.map(({ url }) => key.at(url));
    const passTime = (ms) => Promise.all([site.dashboard, ...gateways].map((server) => server.passTime(ms)));
    const untilCutOff = (servers = gateways) =>
      until("they are cut off", async () =>
        (await Promise.all(servers.map(readiness))).every(({ degraded }) => degraded !== false),
      );
    const metricsOf = async ({ url }) =>
      (await send(`${url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })).text;

    /** A process reads every change each second, and checks in as often. After three check-ins it knows what was so before the first. */
    async function untilAllKnow() {
      const checkIns = async () =>
        (await query(site.postgres.url, "SELECT id, seen_at FROM splitlane.processes")).map(
          ({ id, seen_at }) => `${id} ${+seen_at}`,
        );
      for (let round = 0; round < 3; round++) {
        const before = await checkIns();
        await until("all have checked in", async () =>
          (await checkIns()).every((each) => !before.includes(each)),
        );
      }
    }

    async function stopDatabase() {
      await untilAllKnow();
      await site.postgres.stop("immediate");
      let started;
      const start = () => (started ??= site.postgres.start());
      onTestFinished(start);
      // The dashboard too: if it missed the outage, it would take time that a test skips for the gateways' silence.
      await untilCutOff([site.dashboard, ...gateways]);
      return start;
    }

    test.each(Object.keys(OUTAGES))(
      "serve every call while the database is %s, and lose no row and no money",
      async (kind) => {
        const running = await startCostTest(org, {}, { streaming: "measure" });
        const metered = await Organization.create(site.owner);
        await metered.addModels(provider.url, "openai", { large: {} });
        await metered.patch("/organization", { credit_balance: 1000 });
        const keys = [await org.addKey(), await metered.addKey({ budget: 500, rpm: 100_000 })];
        const loads = keys.map((key) => startLoad(atBoth(key), "large", 4, 40));
        onTestFinished(() => Promise.all(loads.map((load) => load.stop())));
        const more = (count) => Promise.all(loads.map((load) => load.more(count)));
        await more(10);
        const logged = gateways[0].output.length;

        const end = await OUTAGES[kind](site);
        try {
          await untilCutOff();
          await Promise.all(gateways.map((gateway) => gateway.passTime(60_000)));
          await more(30);
          expect(await readiness(gateways[0])).toEqual({ code: 200, status: "ok", degraded: true });
          expect(await metricsOf(gateways[0])).toMatch(/database_cut_off 1\n.*spool_bytes [1-9]/s);
          const feedback = await keys[0]
            .at(gateways[0].url)
            .post("/feedback", { metric: "thumbs_up", value: 1, request_id: loads[0].answered[0] });
          expect([feedback.status, feedback.headers.get("retry-after")]).toEqual([503, "1"]);
        } finally {
          await end();
          await site.dashboard.passTime(60_000);
        }
        await untilRecovered([site.dashboard, ...gateways]);
        await more(10);
        await Promise.all(loads.map((load) => load.stop()));

        expect(loads.map((load) => [...load.statuses])).toEqual([[200], [200]]);
        await expectRecorded(org, running, loads[0].answered);
        expect([(await org.get("/requests")).total, (await metered.get("/requests")).total]).toEqual(
          loads.map(({ answered }) => answered.length),
        );
        expect(await ledger(site.postgres.url, metered.id)).toEqual(settled(1000));
        // The outage is logged, and not each call in it.
        expect(gateways[0].output.slice(logged).trim().split("\n").length).toBeLessThan(10);
      },
    );

    test("leave no statement waiting behind a lock, and follow a pause from the command line meanwhile", async () => {
      const running = await startCostTest(org);
      const apps = atBoth(await org.addKey());
      await apps[0].chat("large");
      const end = await OUTAGES.locked(site);
      onTestFinished(end);
      expect(served(await inParallel(200, 20, (index) => apps[index % 2].chat("large")))).toBe(200);
      const waiting = () =>
        query(
          site.postgres.url,
          "SELECT pid, query_start::text FROM pg_stat_activity WHERE wait_event_type = 'Lock'",
        );
      const atFirst = (await waiting()).map((row) => JSON.stringify(row));
      await until("the server has ended them", async () =>
        (await waiting()).every((row) => !atFirst.includes(JSON.stringify(row))),
      );
      expect((await waiting()).length).toBeLessThanOrEqual(6);

      expect((await runCli(["pause", running.id], gateways[0].settings)).code).toBe(0);
      await until(
        "the gateway has seen the pause",
        async () => (await apps[0].chat("large")).variant === null,
      );
    });

    describe.skipIf(pooled)("with the database down", () => {
      test("know every key, spend a tenth of each budget, count rate limits and keep frozen units", async () => {
        const frozen = await startCostTest(org);
        const [unused, revoked, budgeted, limited, plain] = [
          await org.addKey(),
          await org.addKey(),
          await org.addKey({ budget: 1 }),
          await org.addKey({ rpm: 3 }),
          await org.addKey(),
        ];
        await inParallel(2, 1, (index) => atBoth(revoked)[index].chat("small"));
        await org.delete(`/keys/${revoked.id}`);
        await plain.at(gateways[0].url).chat("large", { user: "known" });
        await org.act(frozen, "pause", { mode: "freeze" });
        await plain.at(gateways[0].url).chat("large", { user: "known" });
        await inParallel(50, 5, () => oneCent(atBoth(budgeted)[0]));
        const start = await stopDatabase();

        for (const { url } of gateways) {
          const stranger = new Application(url, { key: "sk-nrouter-unknown" });
          expect(
            statuses(
              await Promise.all([unused.at(url), revoked.at(url), stranger].map((app) => app.chat("small"))),
            ),
          ).toEqual([200, 401, 503]);
          expect(statuses(await inParallel(8, 8, () => oneCent(budgeted.at(url)))).sort()).toEqual([
            200, 200, 200, 200, 200, 503, 503, 503,
          ]);
          expect(statuses(await inParallel(4, 1, () => limited.at(url).chat("small")))).toEqual([
            200, 200, 200, 429,
          ]);
        }
        const [app] = atBoth(plain);
        expect([
          (await app.chat("large", { user: "known" })).variant,
          (await app.chat("large", { user: "new" })).variant,
        ]).toEqual([expect.any(String), null]);
        expect((await app.chat("large", { stream: true })).status).toBe(400);

        await start();
        await untilRecovered(gateways);
        expect(served(await inParallel(60, 6, (index) => oneCent(atBoth(budgeted)[index % 2])))).toBe(40);
        expect((await org.read(frozen, "health")).exclusions).toMatchObject([
          { reason: "stream_refused", calls: 1 },
        ]);
      });

      test("spooled charges of an account that is locked as the outage ends still count against its budget", async () => {
        const [app] = atBoth(await org.addKey({ budget: 0.2 }));
        const start = await stopDatabase();
        const { id } = await oneCent(app);
        process.kill(gateways[0].pid, "SIGSTOP");
        const release = await start()
          .then(() => holdLocks(site.postgres.url, `SELECT splitlane.lock_accounts('{${org.id}}')`))
          .finally(() => process.kill(gateways[0].pid, "SIGCONT"));
        await untilAllKnow();
        expect((await Promise.all(gateways.map(readiness))).map(({ degraded }) => degraded)).toEqual([
          true,
          true,
        ]);
        const rate = () => app.post("/feedback", { metric: "thumbs_up", value: true, request_id: id });
        expect((await rate()).status).toBe(503);

        await release();
        const early = served(await inParallel(25, 5, () => oneCent(app)));
        await untilRecovered(gateways);
        expect([early + served(await inParallel(25, 5, () => oneCent(app))), (await rate()).status]).toEqual([
          19, 200,
        ]);
      });

      test("a locked table of money is one outage, in which metered calls are served", async () => {
        const [app] = atBoth(await org.addKey({ budget: 10 }));
        await oneCent(app);
        const logged = gateways[0].output.length;
        onTestFinished(await OUTAGES.locked(site, "organization_billing"));
        expect(served(await inParallel(20, 4, () => oneCent(app)))).toBe(20);
        expect(gateways[0].output.slice(logged).trim().split("\n")).toEqual([
          expect.stringContaining("cannot be reached"),
        ]);
      });

      test("the first one back leaves the holds of the other's open calls alone", async () => {
        const [first, second] = atBoth(await org.addKey({ budget: 0.1 }));
        const answers = [];
        provider.on("slow", (call, response) => answers.push(() => respond(response, answerFor(call))));
        const open = inParallel(10, 10, () => oneCent(second, "slow"));
        await until("the provider has the calls", () => answers.length === 10);
        const start = await stopDatabase();
        await passTime(32_000);

        process.kill(gateways[1].pid, "SIGSTOP");
        try {
          await start();
          const checkIns = new Set();
          await until("the first has checked in three times", async () => {
            for (const { at } of await query(
              site.postgres.url,
              "SELECT seen_at::text AS at FROM splitlane.processes WHERE caught_up AND id LIKE $1",
              [`%:${gateways[0].settings.PORT}`],
            ))
              checkIns.add(at);
            return checkIns.size > 3;
          });
          expect(served(await inParallel(5, 5, () => oneCent(first)))).toBe(0);
          expect(await ledger(site.postgres.url, org.id)).toMatchObject({ held_on_keys: 1e8 });
        } finally {
          process.kill(gateways[1].pid, "SIGCONT");
        }
        await untilRecovered(gateways);
        expect((await oneCent(first)).status).toBe(402);
        for (const answer of answers) answer();
        expect(served(await open)).toBe(10);
        expect(await org.get("/keys")).toMatchObject([{ spend: 0.1 }]);
      });

      test("one that stops says what is left, one that starts waits, and both give up after 900 s", async () => {
        const apps = atBoth(await org.addKey());
        const off = await startServer({
          env: { DATABASE_URL: site.databaseUrl, SPLITLANE_OUTAGE_SECONDS: "0" },
          args: ["--only", "gateway"],
        });
        onTestFinished(() => off.start().then(off.remove));
        const start = await stopDatabase();
        expect((await apps[0].at(off.url).chat("large")).status).toBe(503);
        expect(await off.stop()).toBe(0);

        expect(served(await inParallel(3, 3, () => apps[0].chat("large")))).toBe(3);
        expect(await gateways[0].stop()).toBe(1);
        expect(gateways[0].output).toContain(
          `The rows of 3 calls are not in the database yet. They are in ${gateways[0].dataDir}/spool`,
        );
        const restarted = gateways[0].start();
        await until("it answers", () => readiness(gateways[0]).catch(() => null));
        expect([
          (await readiness(gateways[0])).code,
          (await send(`${gateways[0].url}/healthz`)).status,
          (await apps[0].chat("large")).status,
        ]).toEqual([503, 200, 503]);

        await gateways[1].passTime(890_000);
        expect((await apps[1].chat("large")).status).toBe(200);
        await gateways[1].passTime(10_000);
        expect([(await apps[1].chat("large")).status, (await readiness(gateways[1])).code]).toEqual([
          503, 503,
        ]);

        await start();
        await restarted;
        await Promise.all([site.dashboard, gateways[0]].map((server) => server.passTime(900_000)));
        await until(
          "all rows have landed",
          async () => (await org.request("GET", "/requests")).body.total === 4,
        );
      });
    });
  },
);
