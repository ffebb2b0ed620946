import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { useCluster } from "../support/cluster";
import { ledger, settled } from "../support/ledger";
import { expectRecorded, startLoad } from "../support/load";
import { answerFor, sse } from "../support/mock-answers";
import { EVENT_STREAM, respond } from "../support/mock-provider";
import { HELLO, twoVariants } from "../support/organization";
import { hasPostgres, query } from "../support/postgres";
import { runCli } from "../support/server";
import { hangAfter } from "../support/streams";
import { until } from "../support/wait";

const CREDIT = 1000;

describe.skipIf(!hasPostgres)("two gateways under load lose no row and no money", () => {
  const cluster = useCluster({ ownClock: true });
  let org, provider, first, apps, running, load, wasKilled;

  beforeEach(async () => {
    ({ org, provider } = cluster);
    [first] = cluster.gateways;
    wasKilled = false;
    await org.addModels(provider.url, "openai", {
      large: {},
      small: {},
      odd: {},
      hasty: { timeout_ms: 1500 },
    });
    await org.patch("/organization", { credit_balance: CREDIT });
    running = await org.startTest({
      model: "large",
      assignment_unit: "end_user",
      streaming: "measure",
      variants: twoVariants("large", "small"),
    });
    const key = await org.addKey({ budget: CREDIT });
    apps = cluster.gateways.map(({ url }) => key.at(url));
    load = startLoad(apps, "large");
    await load.more(100);
  });

  const spooled = ({ dataDir }) =>
    existsSync(join(dataDir, "spool"))
      ? readdirSync(join(dataDir, "spool")).filter((name) => !name.endsWith(".rejected"))
      : [];

  function killFirst() {
    wasKilled = true;
    return first.stop("SIGKILL");
  }

  const holds = () =>
    query(
      cluster.postgres.url,
      `SELECT request_id AS id, EXISTS (
         SELECT FROM splitlane.requests r WHERE r.organization_id = h.organization_id AND r.id = h.request_id) AS recorded
       FROM splitlane.holds h WHERE organization_id = $1`,
      [org.id],
    );

  /** Only a killed gateway leaves a call with neither a reply nor a row. */
  const diedWithGateway = ({ id, recorded }) => wasKilled && !recorded && !load.statusById.has(id);

  afterEach(async () => {
    await load.more(100).finally(load.stop);
    await until("the spools are empty", () =>
      cluster.gateways.every((gateway) => spooled(gateway).length === 0),
    );
    // Checked without waiting, because in half a minute a leaked hold would expire too.
    expect((await holds()).filter((hold) => !diedWithGateway(hold))).toEqual([]);

    await query(
      cluster.postgres.url,
      "UPDATE splitlane.holds SET expires_at = now() WHERE request_id = ANY ($1)",
      [(await holds()).filter(diedWithGateway).map(({ id }) => id)],
    );
    await until(
      "the killed gateway's holds are released",
      async () => !(await holds()).some(diedWithGateway),
    );

    await expectRecorded(org, running, load.answered);
    expect(await ledger(cluster.postgres.url, org.id)).toEqual(settled(CREDIT));
    expect([...load.statuses].filter((status) => status !== 200)).toEqual([]);
  });

  /** A call whose provider has sent `count` events, or nothing, and goes on when it is told to. */
  async function heldCall(count) {
    let finish;
    provider.on("odd", (call, response) => {
      if (count) hangAfter(count)(call, response);
      finish = () =>
        count
          ? response.end(
              answerFor(call)
                .slice(count)
                .map((event) => sse(event))
                .join(""),
            )
          : respond(response, answerFor(call));
    });
    const reply = apps[0].chat("odd", { stream: count > 0 });
    await until("the provider has the call", () => finish);
    return () => {
      finish();
      return reply;
    };
  }
  const oddRows = (model = "odd") =>
    query(
      cluster.postgres.url,
      "SELECT id, outcome FROM splitlane.requests WHERE organization_id = $1 AND served_model = $2",
      [org.id, model],
    );

  test.each(["fast", "immediate"])("when PostgreSQL restarts after a stop in %s mode", async (mode) => {
    await cluster.postgres.stop(mode);
    expect((await apps[0].chat("odd")).status).toBe(200);
    expect(await (await fetch(`${first.url}/readyz`)).json()).toEqual({ status: "ok", degraded: true });
    expect((await org.request("GET", "/keys")).status).toBe(503);
    await cluster.postgres.start();
  });

  test("when one is killed while PostgreSQL is down", async () => {
    const finish = await heldCall(0);
    await cluster.postgres.stop("immediate");
    const reply = await finish();
    expect(reply.status).toBe(200);
    await killFirst();
    expect(spooled(first)).not.toEqual([]);
    // A copy stands for a crash between the commit and the file's removal.
    for (const name of spooled(first))
      cpSync(join(first.dataDir, "spool", name), join(first.dataDir, "spool", `copy-${name}`));
    await cluster.postgres.start();
    await first.start();
    expect(await oddRows()).toEqual([{ id: reply.id, outcome: "success" }]);
  });

  test("when one is killed", async () => {
    await killFirst();
    await load.more(100);
    await first.start();
    expect((await apps[0].chat("odd")).status).toBe(200);
  });

  test("when one gets SIGTERM in mid-stream", async () => {
    const finish = await heldCall(2);
    const stopped = first.stop("SIGTERM");
    await until("it takes no new call", () =>
      fetch(`${first.url}/healthz`).then(
        () => false,
        () => true,
      ),
    );
    const reply = await finish();
    expect(reply.text).toContain("[DONE]");
    expect(await stopped).toBe(0);
    expect(await oddRows()).toEqual([{ id: reply.id, outcome: "success" }]);
    await first.start();
  });

  test("when a provider hangs, resets or sends garbage", async () => {
    const scripts = [
      [504, () => {}],
      [502, (_call, response) => response.socket.resetAndDestroy()],
      [502, (_call, response) => response.socket.end("\x00\xffnot HTTP")],
      [502, (_call, response) => response.end("<html>data: {\n\n")],
      [502, (_call, response) => response.writeHead(200, { "content-encoding": "gzip" }).end("not gzip")],
    ];
    for (const [status, script] of scripts) {
      provider.on("hasty", script);
      const replies = await Promise.all([apps[0].chat("hasty"), apps[1].chat("hasty", { stream: true })]);
      expect(replies.map((reply) => reply.status)).toEqual([status, status]);
    }
    expect(await oddRows("hasty")).toHaveLength(2 * scripts.length);
  });

  test("when a caller reads slowly or never", async () => {
    const text = `${"x".repeat(64 * 1024)} `.repeat(400);
    // Made beforehand, so that none of the model's time goes on it.
    const events = answerFor({ path: "/v1/chat/completions", body: { stream: true } }, { text });
    const bytes = Buffer.from(events.map((event) => sse(event)).join(""));
    await org.addModels(provider.url, "openai", { unread: { timeout_ms: 4000 } });
    for (const model of ["odd", "unread"])
      provider.on(model, (_call, response) => response.writeHead(200, EVENT_STREAM).end(bytes));
    const [slow, never] = await Promise.all(
      ["odd", "unread"].map((model) =>
        apps[0].fetch("/chat/completions", { model, messages: HELLO, stream: true }),
      ),
    );
    await until("the unread call is given up", async () => (await oddRows("unread")).length > 0);
    expect(await oddRows()).toEqual([]);
    expect((await slow.text()).length).toBeGreaterThan(text.length);
    expect(await oddRows()).toMatchObject([{ outcome: "success" }]);
    await expect(never.text()).rejects.toThrow();
  });

  test("and a pause, from the dashboard or the command line, applies to the next call on both", async () => {
    const entered = async () =>
      (await Promise.all(apps.map((app) => app.chat("large", { user: "someone" })))).map(
        ({ variant }) => variant !== null,
      );
    await load.stop();
    const { answered, statusById } = load;
    for (const pause of [
      () => org.act(running, "pause"),
      () => runCli(["pause", running.id.toUpperCase()], first.settings),
      () => runCli(["pause", "--all"], first.settings),
    ]) {
      expect(await entered()).toEqual([true, true]);
      await pause();
      expect(await entered()).toEqual([false, false]);
      await org.act(running, "start");
    }
    expect((await org.read(running, "audit"))[1]).toMatchObject({ action: "pause", actor: "command line" });
    load = startLoad(apps, "large");
    load.answered.push(...answered);
    for (const [id, status] of statusById) load.statusById.set(id, status);
  });
});
