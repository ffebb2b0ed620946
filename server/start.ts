import { DatabaseClock } from "@/lib/db/database-clock";
import { sqlOn } from "@/lib/db/sql";
import { createGateway } from "@/lib/gateway/gateway";
import { repeat } from "@/lib/jobs/repeat";
import { JobWorker } from "@/lib/jobs/worker";
import type { Services } from "@/lib/services/services";
import type { Clock } from "@/lib/system/clock";
import { log } from "@/lib/system/log";
import { dataPath, prepareDataFolder } from "./data-folder";
import { openDatabase } from "./database";
import { HttpServer } from "./http-server";
import { openVault } from "./installation";
import { createJobWorker } from "./jobs";
import { router } from "./router";
import type { Settings } from "./settings";
import { StartupError } from "./startup-error";

/** The default timeout of a call. */
const DRAIN_MS = 600_000;

export interface StartOptions {
  only: "gateway" | "dashboard" | null;
  dev: boolean;
  /** In place of the database's clock. */
  clock?: Clock;
}

export interface Running {
  appUrl: string;
  /** Where this process itself listens. */
  port: number;
  setupUrl: string | null;
  jobs: JobWorker;
  stop: () => Promise<void>;
}

export async function start(settings: Settings, { only, dev, ...given }: StartOptions): Promise<Running> {
  if (only && !(settings.databaseUrl && settings.secret))
    throw new StartupError("--only needs DATABASE_URL and SPLITLANE_SECRET");
  log.level = settings.logLevel;
  await prepareDataFolder(settings.dataDir);
  const http = new HttpServer();
  const port = await http.listen(settings.port, settings.host);
  const appUrl = settings.appUrl ?? `http://localhost:${port}`;

  const database = await openDatabase(settings);
  const { pool, callSql } = database;
  const sql = sqlOn(pool);

  const vault = await openVault(sql, settings).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  const databaseClock = new DatabaseClock(callSql);
  await databaseClock.synchronize();
  const clock = given.clock ?? databaseClock;

  const metrics = settings.metricsToken
    ? (await import("./metrics")).createMetrics(settings.metricsToken, () => http.underWay)
    : null;
  const gateway = createGateway({
    sql: callSql,
    vault,
    clock,
    spoolFolder: dataPath(settings.dataDir, "spool"),
    observers: metrics ? [metrics.countCall] : [],
  });
  await gateway.recover();

  // Loaded only when needed: a gateway on its own runs without Next and Prisma in memory.
  let services: Promise<Services> | undefined;
  const loadServices = () =>
    (services ??= import("@/lib/db/prisma").then(({ prismaOn }) => ({
      prisma: prismaOn(pool),
      sql,
      vault,
      clock,
      log,
      appUrl,
    })));
  const dashboard =
    only === "gateway"
      ? null
      : await (
          await import("./dashboard")
        ).startDashboard({ settings, services: await loadServices(), gateway, dev, server: http.server });

  const { embedded } = database;
  const jobs = await createJobWorker({
    sql,
    vault,
    clock,
    embedded,
    hasDashboard: dashboard !== null,
    loadServices,
  });
  const timers = [
    repeat("jobs", 1000, () => jobs.poll()),
    repeat("holds", 2000, () => gateway.renewHolds()),
    repeat("spool", 2000, () => gateway.recover()),
    repeat("clock", 10_000, () => databaseClock.synchronize()),
  ];
  const proxy = only === "dashboard" ? null : { gateway, sql, clock };
  http.serve(router({ callSql, proxy, dashboard, metrics }));

  return {
    appUrl,
    port,
    setupUrl: dashboard?.setupUrl ?? null,
    jobs,
    async stop() {
      await http.drain(dev ? 0 : DRAIN_MS);
      await Promise.all(timers.map((stop) => stop()));
      await jobs.stop();
      await gateway.close();
      await database.close();
    },
  };
}
