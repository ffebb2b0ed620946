import { Client } from "undici";
import { packagePath } from "@/server/package-root";
import { Organization } from "../test/support/organization";
import { DashboardClient } from "../test/support/dashboard-client";
import { startServer } from "../test/support/server";
import { inParallel } from "../test/support/wait";
import { bodies } from "./load";
import { later } from "./processes";

let requests = 0;

/** Keeps each connection busy for as long as `work` takes. Gives the time of each request, in milliseconds. */
export async function during(
  work,
  target,
  { connections, path = "/v1/chat/completions", bodyOf = bodies(), expected = "THE END" },
) {
  const latencies = [];
  let isOver = false;
  const sending = inParallel(connections, connections, async () => {
    const client = new Client(target.url);
    do {
      const headers = { "content-type": "application/json", ...target.headersOf(++requests, path) };
      const sent = performance.now();
      const reply = await client.request({ path, method: "POST", headers, body: bodyOf(requests) });
      const text = await reply.body.text();
      if (reply.statusCode !== 200 || !text.includes(expected))
        throw new Error(`${path} answered ${reply.statusCode}: ${text.slice(0, 300)}`);
      latencies.push(performance.now() - sent);
    } while (!isOver);
    await client.close();
  });
  await Promise.all([sending, work().finally(() => (isOver = true))]);
  return latencies;
}

class TokenClient extends DashboardClient {
  constructor(url, token) {
    super(url);
    this.headers = { authorization: `Bearer ${token}` };
  }

  request(method, path, body) {
    return super.request(method, path.replace("/api/", "/manage/"), body, this.headers);
  }
}

/** The same target, at a further process that serves both the gateway and the dashboard, as the default command does. */
export async function inOneProcess(target) {
  const server = await startServer({
    cli: packagePath("dist/cli.js"),
    env: { DATABASE_URL: target.databaseUrl },
  });
  later(server.remove);
  // Accounts are kept in the first dashboard's data folder, so this one is used with an access token.
  const { token } = await target.org.post("/access-tokens", { name: "Benchmark", role: "org_admin" });
  const client = new TokenClient(server.url, token);
  return {
    ...target,
    url: server.url,
    pid: server.pid,
    org: new Organization(client, target.org.id),
    stop: server.remove,
  };
}
