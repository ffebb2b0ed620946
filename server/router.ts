import type { Sql } from "@/lib/db/sql";
import type { Gateway } from "@/lib/gateway/gateway";
import type { Dashboard } from "./dashboard";
import { type Handler, sendJson } from "./http-server";
import type { Metrics } from "./metrics";
import { handleProxy } from "./proxy/handler";
import { gatewayTarget } from "./proxy/target";

interface Services {
  callSql: Sql;
  gateway: Gateway | null;
  dashboard: Dashboard | null;
  metrics: Metrics | null;
}

/** Gives each request to the part of this process that serves it. */
export function router({ callSql, gateway, dashboard, metrics }: Services): Handler {
  return async (request, response) => {
    const url = request.url ?? "/";
    const target = gatewayTarget(request.method, url);
    if (target && gateway) {
      const handled = await handleProxy(gateway, request, response, target);
      return metrics?.count(handled);
    }
    const path = url.split("?")[0];
    if (path === "/healthz") return sendJson(response, 200, { status: "ok" });
    if (path === "/readyz") {
      return callSql.query("SELECT 1").then(
        () => sendJson(response, 200, { status: "ok" }),
        () => sendJson(response, 503, { status: "database unavailable" }),
      );
    }
    if (path === "/metrics") {
      return metrics
        ? metrics.serve(request, response)
        : sendJson(response, 404, { error: "Metrics are off until SPLITLANE_METRICS_TOKEN is set" });
    }
    if (dashboard && !target) return dashboard.handle(request, response);
    return sendJson(response, 404, {
      error: `This process serves only the ${dashboard ? "dashboard" : "gateway, under /v1"}`,
    });
  };
}
