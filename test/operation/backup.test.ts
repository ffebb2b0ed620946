import { withEmptyDatabase } from "../support/embedded-folder";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { visit } from "../support/audience";
import { DashboardClient, PASSWORD } from "../support/dashboard-client";
import { furnish } from "../support/furnished";
import { startMockProvider } from "../support/mock-provider";
import { Organization } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { databaseEnv, DATABASES, startProduct } from "../support/product";
import { QUICK_START, runCli, scratchFolder, SECRET, startServer } from "../support/server";

const USERS = 250;
const folder = scratchFolder();
const file = join(folder, "backup.gz");
let provider, original, source, figures;

const figuresIn = (org) =>
  Promise.all([
    org.read(source.running),
    org.read(source.running, "export"),
    org.read(source.running, "export", { level: "units" }),
    org.read(source.running, "analysis").then(({ comparisons }) => comparisons),
    ...["/keys", "/models", "/members", "/prompts"].map((path) => org.get(path)),
    org.get("/organization").then(({ webhook_secret, ...rest }) => rest),
  ]);

beforeAll(async () => {
  provider = await startMockProvider();
  // The source keeps its secret in its data folder, as a default installation does.
  original = await startProduct("embedded", { env: { SPLITLANE_SECRET: "" } });
  source = await furnish(await Organization.create(original.owner), provider.url);
  await source.org.patch("/organization", {
    name: "日本語\u2028🦊\n\\",
    credit_balance: 1234.567890123,
    webhook_url: `${provider.url}/hook`,
  });
  const replies = await visit(source.app, { users: USERS, approval: { control: 0.8, challenger: 0.8 } });
  // With these, the table of feedback takes more than one of a backup's pages of 2,000 rows.
  for (const metric of ["a", "b", "c", "d", "e", "f", "g", "h"]) {
    await source.org.post("/metrics", { name: metric, kind: "amount", better: "higher" });
    const items = replies.map(({ id }, value) => ({ metric, value, request_id: id }));
    expect((await source.app.post("/feedback", items)).body).toEqual({ recorded: USERS });
  }
  figures = await figuresIn(source.org);
  await original.server.stop();
  expect(await runCli(["backup", file], original.server.settings)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("holds the secret"),
  });
});
afterAll(async () => {
  await provider?.stop();
  await original?.server.remove();
  rmSync(folder, { recursive: true });
});

const target = async (database, env) => ({
  ...(await databaseEnv(database)),
  SPLITLANE_DATA_DIR: mkdtempSync(join(folder, "data-")),
  SPLITLANE_SECRET: "",
  ...env,
});

async function expectWhole(env) {
  const server = await startServer({ env, nodeArgs: QUICK_START });
  onTestFinished(() => server.remove());
  const client = new DashboardClient(server.url);
  await client.ok("POST", "/api/auth/sign-in", { email: "owner@example.test", password: PASSWORD });
  const org = new Organization(client, source.org.id);
  expect(await figuresIn(org)).toEqual(figures);
  expect((await source.app.at(server.url).chat("large")).status).toBe(200);
  expect(provider.calls.at(-1).headers.authorization).toBe("Bearer provider-secret-key");
  expect((await org.read(source.running, "results")).total).toBe(USERS + 2);
}

test.each(DATABASES)(
  "restored into the %s database, the same password and key work, with equal rollups",
  async (database) => {
    const env = await target(database);
    if (database === "embedded") await withEmptyDatabase(env.SPLITLANE_DATA_DIR);
    expect(await runCli(["restore", file], env)).toMatchObject({ code: 0, stderr: "" });
    expect((await runCli(["restore", file], env)).stderr).toContain("already holds");
    await expectWhole(env);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  },
);

describe.skipIf(!hasPostgres)("with PostgreSQL", () => {
  test("the data moves to another secret, which a second backup then needs", async () => {
    const [first, second] = [
      await target("postgres", { SPLITLANE_SECRET: SECRET }),
      await target("postgres"),
    ];
    const again = join(folder, "again.gz");
    expect((await runCli(["restore", file], first)).stdout).toContain("new signing secret");
    expect((await runCli(["backup", again], first)).stdout).toContain("needs the same SPLITLANE_SECRET");
    expect((await runCli(["restore", again], second)).stderr).toContain("Set SPLITLANE_SECRET");
    second.SPLITLANE_SECRET = SECRET;
    await runCli(["restore", again], second);
    await expectWhole(second);
  });

  test.each([
    ["cut short", (bytes) => bytes.subarray(0, -20), "not a whole Splitlane backup"],
    ["something else", () => gzipSync("Hello\n"), "not a Splitlane backup"],
    [
      "from a newer version",
      (bytes) => gzipSync(gunzipSync(bytes).toString().replace("0001_", "9999_")),
      "newer Splitlane",
    ],
  ])("a file that is %s is refused, and leaves nothing behind", async (_what, damage, cause) => {
    const env = await target("postgres");
    const damaged = join(env.SPLITLANE_DATA_DIR, "damaged.gz");
    writeFileSync(damaged, damage(readFileSync(file)));
    expect(await runCli(["restore", damaged], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(await query(env.DATABASE_URL, "SELECT 1 FROM pg_namespace WHERE nspname = 'splitlane'")).toEqual(
      [],
    );
  });
});
