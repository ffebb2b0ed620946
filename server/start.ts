import { join } from "node:path";
import { type Sql, sqlOn } from "@/lib/db/sql";
import { createGateway, type Gateway } from "@/lib/gateway/gateway";
import { log } from "@/lib/log";
import type { Dashboard } from "./dashboard";
import { prepareDataFolder } from "./data-folder";
import { openDatabase } from "./database";
import { type Handler, HttpServer, sendJson } from "./http-server";
import { openVault } from "./installation";
import { handleProxy } from "./proxy/handler";
import { gatewayTarget } from "./proxy/target";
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

function router(callSql: Sql, gateway: Gateway | null, dashboard: Dashboard | null): Handler {
  return async (request, response) => {
    const url = request.url ?? "/";
    const target = gatewayTarget(request.method, url);
    if (target && gateway) return handleProxy(gateway, request, response, target);

    const path = url.split("?")[0];
    if (path === "/healthz") return sendJson(response, 200, { status: "ok" });
    if (path === "/readyz") {
      return callSql.query("SELECT 1").then(
        () => sendJson(response, 200, { status: "ok" }),
        () => sendJson(response, 503, { status: "database unavailable" }),
      );
    }
    if (dashboard && !target) return dashboard.handle(request, response);
    return sendJson(response, 404, {
      error: `This process serves only the ${dashboard ? "dashboard" : "gateway, under /v1"}`,
    });
  };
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
  const { pool } = database;
  const sql = sqlOn(pool);
  const callSql = sqlOn(database.callPool);
  const vault = await openVault(sql, settings).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  const gateway = createGateway({ callSql, sql, vault, spoolFolder: join(settings.dataDir, "spool") });
  await gateway.tend();

  // Loaded only when needed: a gateway on its own runs without Next and Prisma in memory.
  const dashboard =
    only === "gateway"
      ? null
      : await (
          await import("./dashboard")
        ).startDashboard({ settings, appUrl, pool, sql, vault, gateway, dev, server: http.server });
  const jobs = [...startUpkeep(sql, gateway, database.embedded), ...(dashboard?.jobs ?? [])];
  http.serve(router(callSql, only === "dashboard" ? null : gateway, dashboard));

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
