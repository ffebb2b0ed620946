import type { Sql } from "@/lib/db/sql";
import type { Dashboard } from "./dashboard";
import { type Handler, sendJson } from "./http-server";
import type { Metrics } from "./metrics";
import { handleProxy, type ProxyParts } from "./proxy/handler";
import { gatewayTarget } from "./proxy/target";

interface Parts {
  callSql: Sql;
  proxy: ProxyParts | null;
  dashboard: Dashboard | null;
  metrics: Metrics | null;
}

/** Gives each request to the part of this process that serves it. */
export function router({ callSql, proxy, dashboard, metrics }: Parts): Handler {
  return async (request, response) => {
    const url = request.url ?? "/";
    const target = gatewayTarget(request.method, url);
    if (target && proxy) {
      const status = await handleProxy(proxy, request, response, target);
      return metrics?.countReply(status);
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
