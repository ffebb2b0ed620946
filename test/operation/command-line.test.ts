import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { hasPostgres, query } from "../support/postgres";
import { databaseEnv, useProduct } from "../support/product";
import { runCli, SECRET, startServer } from "../support/server";
import { freePort } from "../support/wait";

const oneLine = (cause) => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`^splitlane: .*${cause}.*\\n$`)),
});

test("--version and --help", async () => {
  expect((await runCli(["--version"])).stdout.trim()).toBe(
    JSON.parse(readFileSync("package.json", "utf8")).version,
  );
  expect((await runCli(["--help"])).stdout).toMatch(/start.*demo.*pause.*backup.*restore.*reset-password/s);
});

test.each([
  ["launch", {}, "Unknown command"],
  ["start --fast", {}, "--fast"],
  ["start --only both", {}, "gateway or dashboard"],
  ["start --only gateway", {}, "DATABASE_URL and SPLITLANE_SECRET"],
  ["start", { PORT: "eighty" }, "PORT"],
  ["start", { APP_URL: "example.test" }, "APP_URL"],
  ["start", { DATABASE_URL: "mysql://db" }, "DATABASE_URL"],
  ["start", { SUPABASE_ANON_KEY: "key" }, "set together"],
  ["start", { SPLITLANE_DATA_DIR: "package.json/data" }, "data folder"],
  ["pause", {}, "id or --all"],
  ["pause --all", {}, "DATABASE_URL"],
  ["backup", {}, "missing"],
  ["backup package.json", {}, "there already"],
  ["backup new.gz", {}, "no database"],
  ["reset-password someone@example.test", {}, "no embedded accounts"],
])("%s with %j gets one clear line", async (args, env, cause) => {
  expect(await runCli(args.split(" "), env)).toMatchObject(oneLine(cause));
});

test("a command whose database does not answer names it, without its password", async () => {
  const outcome = await runCli(["pause", "--all"], {
    DATABASE_URL: `postgresql://user:hunter2@127.0.0.1:${await freePort()}/db`,
  });
  expect(outcome).toMatchObject(oneLine("Cannot connect"));
  expect(outcome.stderr).not.toContain("hunter2");
});

describe("beside a running server", () => {
  const token = "a-token-for-the-metrics";
  const product = useProduct({ database: "embedded", env: { SPLITLANE_METRICS_TOKEN: token } });

  test("a busy port and a locked data folder each get one clear line", async () => {
    const { PORT, SPLITLANE_DATA_DIR } = product.server.settings;
    expect(await runCli(["start"], { PORT })).toMatchObject(oneLine("already in use"));
    expect(await runCli(["start"], { SPLITLANE_DATA_DIR })).toMatchObject(oneLine("in use by another"));
  });

  test("metrics count calls, for whoever has the token", async () => {
    await product.org.addModels(product.provider.url, "openai", { large: {} });
    const app = await product.org.addKey();
    await Promise.all([app.chat("large"), app.chat("large"), app.chat("none")]);
    expect((await fetch(`${app.url}/metrics`)).status).toBe(401);
    const text = await (
      await fetch(`${app.url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
    ).text();
    expect(text).toContain('splitlane_calls_total{model="large",outcome="success"} 2');
    expect(text).toContain('splitlane_replies_total{status="404"} 1');
  });
});

describe.skipIf(!hasPostgres)("on PostgreSQL", () => {
  const product = useProduct();

  test("metrics are off by default", async () => {
    expect((await fetch(`${product.server.url}/metrics`)).status).toBe(404);
  });

  test("a database that does not exist is a mistake, and no outage to wait for", async () => {
    expect(await runCli(["start"], { DATABASE_URL: `${product.server.databaseUrl}_mistyped` })).toMatchObject(
      oneLine("does not exist"),
    );
  });

  test("a wrong secret, and a database from a newer version, stop start-up", async () => {
    const env = await databaseEnv("postgres");
    await (await startServer({ env, args: ["--only", "gateway"] })).remove();
    expect(await runCli(["start"], { ...env, SPLITLANE_SECRET: "another-long-secret" })).toMatchObject(
      oneLine("SPLITLANE_SECRET is not the one"),
    );
    await query(
      env.DATABASE_URL,
      "INSERT INTO splitlane._prisma_migrations (id, checksum, migration_name) VALUES ('id', '', '9999_future')",
    );
    expect(await runCli(["start"], { ...env, SPLITLANE_SECRET: SECRET })).toMatchObject(
      oneLine("newer Splitlane"),
    );
  });
});
