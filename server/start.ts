import { sqlOn } from "@/lib/db/sql";
import { createGateway } from "@/lib/gateway/gateway";
import { log } from "@/lib/log";
import { dataPath, prepareDataFolder } from "./data-folder";
import { openDatabase } from "./database";
import { HttpServer } from "./http-server";
import { openVault } from "./installation";
import { router } from "./router";
import type { Settings } from "./settings";
import { StartupError } from "./startup-error";
import { startUpkeep } from "./upkeep";

/** The default timeout of a call. */
const DRAIN_MS = 600_000;

export interface StartOptions {
  only: "gateway" | "dashboard" | null;
  dev: boolean;
}

export interface Running {
  appUrl: string;
  /** Where this process itself listens. */
  port: number;
  setupUrl: string | null;
  stop(): Promise<void>;
}

export async function start(settings: Settings, { only, dev }: StartOptions): Promise<Running> {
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
  const gateway = createGateway({ callSql, sql, vault, spoolFolder: dataPath(settings.dataDir, "spool") });
  await gateway.tend();

  // Loaded only when needed: a gateway on its own runs without Next and Prisma in memory.
  const dashboard =
    only === "gateway"
      ? null
      : await (
          await import("./dashboard")
        ).startDashboard({ settings, appUrl, pool, sql, vault, gateway, dev, server: http.server });
  const jobs = [...startUpkeep(sql, gateway, database.embedded), ...(dashboard?.jobs ?? [])];
  const metrics = settings.metricsToken
    ? (await import("./metrics")).createMetrics(settings.metricsToken, () => http.underWay)
    : null;
  http.serve(router({ callSql, gateway: only === "dashboard" ? null : gateway, dashboard, metrics }));

  return {
    appUrl,
    port,
    setupUrl: dashboard?.setupUrl ?? null,
    async stop() {
      await http.drain(dev ? 0 : DRAIN_MS);
      await Promise.all(jobs.map((stop) => stop()));
      await gateway.close();
      await database.close();
    },
  };
}
