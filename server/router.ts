import type { ServerResponse } from "node:http";
import type { Gateway } from "@/lib/gateway/gateway";
import type { Dashboard } from "./dashboard";
import { type Handler, sendJson } from "./http-server";
import type { Metrics } from "./metrics";
import { handleProxy, type ProxyParts } from "./proxy/handler";
import { gatewayTarget } from "./proxy/target";

interface Parts {
  gateway: Gateway;
  proxy: ProxyParts | null;
  dashboard: Dashboard | null;
  metrics: Metrics | null;
}

function sendReadiness(response: ServerResponse, { upkeep, link }: Gateway, servesCalls: boolean): void {
  // A dashboard can do nothing without the database.
  const problem = upkeep.problem ?? (!servesCalls && link.sql.isOpen ? "database unavailable" : null);
  if (problem) return sendJson(response, 503, { status: problem });
  sendJson(response, 200, { status: "ok", degraded: link.state !== "connected" || !upkeep.hasRoom });
}

/** For a process that is still waiting for its database or its disk. */
export const startingRouter: Handler = (request, response) => {
  if (request.url?.split("?")[0] === "/healthz") sendJson(response, 200, { status: "ok" });
  else
    sendJson(response.setHeader("retry-after", "1"), 503, {
      status: "starting",
      error: { message: "Splitlane is starting. Try again shortly.", code: "service_unavailable" },
    });
  return Promise.resolve();
};

/** Gives each request to the part of this process that serves it. */
export function router({ gateway, proxy, dashboard, metrics }: Parts): Handler {
  return async (request, response) => {
    const url = request.url ?? "/";
    const target = gatewayTarget(request.method, url);
    if (target && proxy) {
      const status = await handleProxy(proxy, request, response, target);
      return metrics?.countReply(status);
    }
    const path = url.split("?")[0];
    if (path === "/healthz") return sendJson(response, 200, { status: "ok" });
    if (path === "/readyz") return sendReadiness(response, gateway, proxy !== null);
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
