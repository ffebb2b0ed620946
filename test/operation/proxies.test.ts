import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { systemProgram } from "../../scripts/programs.mjs";
import { startCostTest, THIRD_OF_THE_PRICE, visit } from "../support/audience";
import { ledger, settled } from "../support/ledger";
import { DashboardClient, PASSWORD, signUp } from "../support/dashboard-client";
import { expectRecorded } from "../support/load";
import { startMockProvider } from "../support/mock-provider";
import { Organization } from "../support/organization";
import { hasPgBouncer, startPgBouncer } from "../support/pgbouncer";
import { hasPostgres, unprivilegedUser } from "../support/postgres";
import { databaseEnv } from "../support/product";
import { QUICK_START, runCli, startServer } from "../support/server";
import { hangAfter, leaveAfter } from "../support/streams";
import { freePort, inParallel, until } from "../support/wait";

const nginx = systemProgram("nginx");

describe.skipIf(!(hasPostgres && nginx && hasPgBouncer) && !process.env.CI)(
  "behind nginx with TLS, through PgBouncer in transaction mode",
  () => {
    const folder = mkdtempSync("/tmp/splitlane-proxies-");
    const inFolder = (name) => join(folder, name);
    const children = [];
    const usualDispatcher = getGlobalDispatcher();
    let servers, provider, org, app, origin, ca, databaseUrl, pooler;

    async function run(program, args, port) {
      children.push(spawn(program, args, { stdio: "ignore", ...unprivilegedUser() }));
      await until(`${program} listens`, () =>
        fetch(`http://127.0.0.1:${port}`).then(
          () => true,
          ({ cause }) => cause.code !== "ECONNREFUSED",
        ),
      );
    }

    /** With the configuration that the manual gives. */
    async function startNginx(port) {
      const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
      execFileSync(
        "openssl",
        [
          "req",
          "-x509",
          "-newkey",
          "rsa:2048",
          "-nodes",
          "-keyout",
          inFolder("key.pem"),
          "-out",
          inFolder("cert.pem"),
          ...subject,
        ],
        { stdio: "ignore", ...unprivilegedUser() },
      );
      const site = /```nginx\n(.*?)```/s
        .exec(readFileSync("docs/deployment.md", "utf8"))[1]
        .replace("listen 443", `listen 127.0.0.1:${port}`)
        .replaceAll("/etc/ssl/splitlane", folder)
        .replace(/127\.0\.0\.1:300(\d)/g, (_address, index) => new URL(servers[index].url).host);
      const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map((kind) => `${kind}_temp_path ${inFolder(kind)};`)
        .join(" ");
      writeFileSync(
        inFolder("nginx.conf"),
        `daemon off; pid ${inFolder("pid")}; events {} http { ${paths}  access_log off; ${site} }`,
      );
      await run(nginx, ["-e", inFolder("error.log"), "-c", inFolder("nginx.conf")], port);
      ca = readFileSync(inFolder("cert.pem"));
    }

    const callFrom = (localAddress) => setGlobalDispatcher(new Agent({ localAddress, connect: { ca } }));

    beforeAll(async () => {
      chmodSync(folder, 0o777);
      const port = await freePort();
      origin = `https://127.0.0.1:${port}`;
      pooler = await startPgBouncer((await databaseEnv("postgres")).DATABASE_URL);
      databaseUrl = pooler.url;
      const env = { DATABASE_URL: databaseUrl, APP_URL: origin, SPLITLANE_PROXY_HOPS: "1" };
      servers = await Promise.all(
        ["dashboard", "gateway", "gateway"].map((only) =>
          startServer({ env, args: ["--only", only], nodeArgs: QUICK_START }),
        ),
      );
      await startNginx(port);
      callFrom("127.0.0.1");
      provider = await startMockProvider();
      org = await Organization.create(await signUp(origin));
      await org.addModels(provider.url, "openai", { ...THIRD_OF_THE_PRICE, slow: {} });
      app = await org.addKey({ budget: 100 });
    });

    afterAll(async () => {
      setGlobalDispatcher(usualDispatcher);
      await provider?.stop();
      await Promise.all((servers ?? []).map((server) => server.remove()));
      await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
      await pooler?.stop();
      rmSync(folder, { recursive: true });
    });

    test("calls, holds, feedback, the analysis and a backup all work", async () => {
      await org.patch("/organization", { credit_balance: 10 });
      const running = await startCostTest(org);
      const replies = await visit(app, { users: 400, calls: 2, approval: { control: 0.9, challenger: 0.3 } });
      await expectRecorded(
        org,
        running,
        replies.map(({ id }) => id),
      );
      expect((await org.read(running, "analysis")).verdict.status).toBe("harmful");
      expect(await ledger(databaseUrl, org.id)).toEqual(settled(10));
      expect((await runCli(["backup", inFolder("backup.gz")], servers[0].settings)).code).toBe(0);
      expect(servers.map(({ output }) => output).join("")).not.toMatch(/"level":"(warn|error)"/);
    });

    test("a stream arrives as it is made, and leaving it reaches the provider", async () => {
      provider.on("slow", hangAfter(2));
      await leaveAfter(app, { model: "slow" }, "Hello");
      expect(await until("the provider is hung up on", () => provider.calls.at(-1).cancelled)).toBe(true);
    });

    test("a 20 MB body gets through", async () => {
      expect((await app.chat("small", { padding: "x".repeat(20e6) })).status).toBe(200);
    });

    test("the cookie is Secure, a redirect stays on the public address, and another origin is refused", async () => {
      const client = new DashboardClient(origin);
      const redirect = await client.request("GET", "/keys");
      expect(new URL(redirect.headers.get("location"), origin).href).toBe(`${origin}/sign-in?next=%2Fkeys`);
      const { headers } = await client.request("POST", "/api/auth/sign-in", {
        email: "owner@example.test",
        password: PASSWORD,
      });
      expect([headers.get("set-cookie"), headers.has("strict-transport-security")]).toEqual([
        expect.stringMatching(/; Secure/),
        true,
      ]);
      expect((await org.request("POST", "/teams", { name: "Team" }, { origin: servers[0].url })).status).toBe(
        403,
      );
    });

    test("sign-in is throttled by the caller's own address, whatever it claims", async () => {
      const signIn = async (password, headers) =>
        (
          await new DashboardClient(origin).request(
            "POST",
            "/api/auth/sign-in",
            { email: "owner@example.test", password },
            headers,
          )
        ).status;
      callFrom("127.0.0.2");
      expect(
        (
          await inParallel(11, 1, (index) =>
            signIn("a wrong guess", { "x-forwarded-for": `192.0.2.${index}` }),
          )
        ).at(-1),
      ).toBe(429);
      callFrom("127.0.0.1");
      expect(await signIn(PASSWORD)).toBe(200);
    });

    test("an idle connection is kept for longer than nginx keeps it", async () => {
      const [, seconds] = /timeout=(\d+)/.exec(
        (await fetch(`${servers[1].url}/healthz`)).headers.get("keep-alive"),
      );
      expect(Number(seconds)).toBeGreaterThan(60);
    });
  },
);
