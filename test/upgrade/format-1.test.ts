// What release 0.1.0 stored must open in every later version. See test/fixtures/format-1/README.md.
import { createHmac } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { unitDigest } from "@/lib/gateway/selection/assign";
import { DashboardClient } from "../support/dashboard-client";
import { respond, startMockProvider } from "../support/mock-provider";
import { Application, Organization, twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { databaseEnv, DATABASES } from "../support/product";
import { commandLineFor, fileWith } from "../support/remote";
import { QUICK_START, runCli, scratchFolder, startServer } from "../support/server";
import { until } from "../support/wait";
import { steadyPart } from "./format-1-answers";
import { addressColumns, NOWHERE, repointSql, unpack } from "./format-1-storage";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/format-1/${name}`, import.meta.url));
const gunzipped = (name) => gunzipSync(readFileSync(fixture(name))).toString();

const expected = JSON.parse(readFileSync(fixture("expected.json"), "utf8"));
const TOPICS = [...new Set(expected.answers.map(({ topic }) => topic))];
/** The topics that would move if a start counted, charged or migrated something again. */
const FIGURES = ["organization", "keys", "list", "analytics", "rollup", "analysis", "audit"];
const recordedAnswer = (topic, name) =>
  expected.answers.find((answer) => answer.topic === topic && answer.name === name)?.body;

/** Twice, as if someone had copied the file. */
function addSpoolFiles(dataDir) {
  mkdirSync(join(dataDir, "spool"), { recursive: true });
  for (const name of ["1-original.json", "2-copy.json"])
    copyFileSync(fixture("spool.json"), join(dataDir, "spool", name));
}

// Each of these three sets up a copy that calls only the `mocks`, and gives the settings that it needs.

async function openEmbeddedFolder(dataDir, mocks) {
  unpack(fixture("embedded-data-folder.tar.br"), dataDir);
  const database = await PGlite.create(join(dataDir, "database"));
  await database.exec(repointSql(expected.secret, mocks)).finally(() => database.close());
  addSpoolFiles(dataDir);
  return {};
}

async function loadPostgresDump(dataDir, mocks) {
  unpack(fixture("postgres-data-folder.tar.br"), dataDir);
  const env = await databaseEnv("postgres");
  // These two lines are commands for psql. The rest is SQL.
  await query(env.DATABASE_URL, gunzipped("postgres.sql.gz").replace(/^\\(un)?restrict .*$/gm, ""));
  await query(env.DATABASE_URL, repointSql(expected.secret, mocks));
  addSpoolFiles(dataDir);
  return env;
}

/** The spooled call comes in the backup's header. */
async function restoreBackup(dataDir, mocks) {
  let text = gunzipped("splitlane.backup");
  for (const [column, value] of Object.entries(addressColumns(expected.secret, mocks)))
    text = text.replace(new RegExp(`"${column}":"[^"]+"`, "g"), `"${column}":"${value}"`);
  const file = join(dataDir, "repointed.backup");
  writeFileSync(file, gzipSync(text));
  const env = await databaseEnv(DATABASES.at(-1));
  const restored = await runCli(["restore", file], { ...env, SPLITLANE_DATA_DIR: dataDir });
  expect(restored.code, restored.stderr).toBe(0);
  return env;
}

const SOURCES = [
  { source: "an embedded data folder", open: openEmbeddedFolder, skip: false },
  { source: "a PostgreSQL database", open: loadPostgresDump, skip: !hasPostgres },
  { source: "a backup", open: restoreBackup, skip: false },
];

// The tests of one source share a server, and run in order: those that add calls come last.
for (const { source, open, skip } of SOURCES) {
  describe.skipIf(skip)(`${source} from 0.1.0`, () => {
    let dataDir, provider, webhook, server, org;

    async function signIn({ email }) {
      const client = new DashboardClient(server.url);
      await client.ok("POST", "/api/auth/sign-in", { email, password: expected.password });
      return client;
    }

    const appWith = (key) => new Application(server.url, { key: expected.virtualKeys[key] });
    const spoolFiles = () => readdirSync(join(dataDir, "spool")).filter((name) => name !== "reserve");
    const spoolIsTakenIn = () =>
      until("no spool file waits", () => !spoolFiles().some((name) => name.endsWith(".json")));

    async function expectRecordedAnswers(topic) {
      const recordings = expected.answers.filter((each) => each.topic === topic);
      const bodies = await Promise.all(recordings.map(({ path }) => org.client.ok("GET", path)));
      for (const [index, { name, body: recorded }] of recordings.entries()) {
        const text = JSON.stringify(bodies[index])
          .replaceAll(`${provider.url}/`, `${NOWHERE.provider}/`)
          .replaceAll(`${webhook.url}/`, `${NOWHERE.webhook}/`);
        const answer = JSON.parse(text);
        // Analytics reach back one year, and all the calls are of one day.
        if (topic === "analytics" && answer.from > recorded.series[0].time) {
          expect(answer, name).toMatchObject({ totals: { requests: 0 }, series: [], groups: [] });
          continue;
        }
        const context = { recorded, test: recordedAnswer("rollup", name) };
        expect(steadyPart(topic, answer, context), `${topic}: ${name}`).toMatchObject(
          steadyPart(topic, recorded, context),
        );
      }
    }

    async function expectSpooledCallOnce() {
      const { id, cost, balanceBefore } = expected.spooledCall;
      expect(await org.get(`/requests/${id}`)).toMatchObject({ cost, success: true });
      expect(await org.get("/organization")).toMatchObject({
        credit_balance: expect.closeTo(balanceBefore - cost, 9),
        credit_held: 0,
      });
      expect(spoolFiles()).toEqual([]);
    }

    beforeAll(async () => {
      dataDir = scratchFolder();
      provider = await startMockProvider();
      webhook = await startMockProvider();
      // A notice has no `model`, which is how the mock chooses its script.
      webhook.on(undefined, (_call, response) => respond(response, {}));
      const env = await open(dataDir, { provider: provider.url, webhook: webhook.url });
      // The secret is the one in the data folder.
      server = await startServer({
        env: { ...env, SPLITLANE_DATA_DIR: dataDir, SPLITLANE_SECRET: "" },
        nodeArgs: QUICK_START,
      });
      org = new Organization(await signIn(expected.accounts[0]), expected.organizationId);
      await spoolIsTakenIn();
    });

    afterAll(async () => {
      await server?.remove();
      await Promise.all([provider?.stop(), webhook?.stop()]);
      rmSync(dataDir, { recursive: true, force: true });
    });

    test("the same passwords sign in, to the same organizations and roles", async () => {
      for (const account of expected.accounts) {
        const client = await signIn(account);
        expect(await client.ok("GET", "/api/organizations")).toMatchObject(account.organizations);
      }
    });

    test.each(TOPICS)("%s: the answers are those that 0.1.0 gave", expectRecordedAnswers);

    test("the organization's audit trail names each test", async () => {
      const { data } = await org.get("/audit?subject_kind=test&limit=1000");
      expect(data.length).toBeGreaterThan(10);
      expect(data.filter(({ subject_name, text, action }) => !subject_name || text === action)).toEqual([]);
    });

    test("an export applies with nothing to change", async () => {
      const cli = await commandLineFor(org);
      const file = fileWith((await cli(["export"])).stdout);
      expect(await cli(["apply", file])).toEqual({ code: 0, stdout: "Nothing to change.\n", stderr: "" });
    });

    test("the spooled call lands once, with its charge", expectSpooledCallOnce);

    test("the undelivered notice is delivered, signed with the same secret", async () => {
      const { body, text, headers } = await until("a notice arrives", () => webhook.calls[0]);
      expect(body).toMatchObject(expected.undeliveredNotice);
      const signature = createHmac("sha256", recordedAnswer("organization", "first").webhook_secret)
        .update(`${headers["x-splitlane-timestamp"]}.${text}`)
        .digest("hex");
      expect(headers["x-splitlane-signature"]).toBe(`sha256=${signature}`);
    });

    test("a second start changes nothing, even with the spool file put back", async () => {
      expect(await server.stop()).toBe(0);
      addSpoolFiles(dataDir);
      await server.start();
      await spoolIsTakenIn();
      await expectSpooledCallOnce();
      await Promise.all(FIGURES.map(expectRecordedAnswers));
    });

    test("no notice is sent a second time", async () => {
      // Once a new notice has arrived, the monitor and the sender have both had their turn at the old ones.
      const { id } = await org.startTest({
        model: "spare",
        streaming: "refuse",
        variants: twoVariants("spare", "small"),
      });
      await appWith("main").chat("spare", { stream: true });
      await until("the new notice arrives", () => webhook.calls.some(({ body }) => body.test_id === id));
      // An alert about a budget names no test. It is new, since 0.1.0 had none, and may have come by now or not.
      const old = webhook.calls.filter(({ body }) => body.test_id !== null && body.test_id !== id);
      expect(old.map(({ body }) => body.id)).toEqual([expected.undeliveredNotice.id]);
    });

    test("the same virtual keys work, but not a revoked one or one whose budget is spent", async () => {
      const statuses = {};
      for (const key of Object.keys(expected.virtualKeys))
        statuses[key] = (await appWith(key).chat("small", { max_tokens: 1 })).status;
      expect(statuses).toEqual({
        main: 200,
        daily: 200,
        monthly: 200,
        second: 200,
        revoked: 401,
        spent: 402,
      });
    });

    test("each provider receives the same key", async () => {
      const headersSent = async (key, model) => {
        expect((await appWith(key).chat(model)).status).toBe(200);
        return provider.calls.at(-1).headers;
      };
      const { openai, anthropic, second } = expected.providerKeys;
      expect((await headersSent("main", "small")).authorization).toBe(`Bearer ${openai}`);
      expect((await headersSent("main", "other-vendor"))["x-api-key"]).toBe(anthropic);
      expect((await headersSent("second", "small")).authorization).toBe(`Bearer ${second}`);
    });

    test.each(["running", "frozen"])("each user gets the same variant of the %s test", async (name) => {
      const { id, model } = recordedAnswer("rollup", name);
      for (const [user, variant] of Object.entries(expected.assignments[model])) {
        const reply = await appWith("main").chat(model, { user });
        expect([reply.status, reply.variant, reply.headers.get("x-nr-ab-test")], user).toEqual([
          200,
          variant,
          variant && id,
        ]);
      }
    });

    test("the rollout goes on", async () => {
      const { id, model } = recordedAnswer("rollup", "rollout");
      const { headers } = await appWith("main").chat(model);
      expect([headers.get("x-nr-rollout"), headers.get("x-nr-model")]).toEqual([id, "small"]);
    });

    test("an end user of those days can be erased", async () => {
      const user = '=1+1,"Zoë"\n日本語';
      const { id } = recordedAnswer("rollup", "running");
      const exported = async (level) =>
        (await org.request("GET", `/ab-tests?testId=${id}&action=export&level=${level}`)).text;
      const traces = async () => {
        const text = ((await exported("requests")) + (await exported("units"))).replaceAll("-", "");
        return ["日本語", unitDigest(id, user)].filter((trace) => text.includes(trace));
      };
      expect(await traces()).toHaveLength(2);
      expect(await org.post("/erasures", { end_user: user })).toMatchObject({ units: 1 });
      expect(await traces()).toEqual([]);
    });
  });
}
