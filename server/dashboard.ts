import type { IncomingMessage, Server, ServerResponse } from "node:http";
import next from "next";
import type pg from "pg";
import { checkLiveTests } from "@/lib/analysis/monitor/monitor";
import { deliverNotices } from "@/lib/analysis/monitor/webhook";
import { isClaimed } from "@/lib/auth/sign-up";
import type { AuthService } from "@/lib/auth/supabase";
import { prismaOn } from "@/lib/db/prisma";
import { CLIENT_ADDRESS_HEADER, clientAddress } from "@/lib/http/client-address";
import { log } from "@/lib/log";
import { createOutboundAgent } from "@/lib/network/outbound";
import { provideRuntime, type Runtime } from "@/lib/runtime";
import { startEmbeddedAuth } from "./embedded/auth";
import { packagePath } from "./package-root";
import { repeat, type Stop } from "./repeat";
import type { Settings } from "./settings";

const AUTH_TIMEOUT_MS = 10_000;

interface DashboardOptions extends Pick<Runtime, "appUrl" | "sql" | "vault" | "gateway"> {
  settings: Settings;
  pool: pg.Pool;
  server: Server;
  dev: boolean;
}

export interface Dashboard {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Until someone has signed up. */
  setupUrl: string | null;
  jobs: Stop[];
}

async function authService({ supabase, dataDir }: Settings): Promise<AuthService> {
  if (!supabase) return startEmbeddedAuth(dataDir);
  return {
    ...supabase,
    fetch: (input, init) => fetch(input, { ...init, signal: AbortSignal.timeout(AUTH_TIMEOUT_MS) }),
  };
}

function securityHeaders(appUrl: string): Map<string, string> {
  const headers = new Map([
    ["x-content-type-options", "nosniff"],
    ["x-frame-options", "DENY"],
    // Set-up and invitation links carry a token, and writes may be checked by their Referer.
    ["referrer-policy", "same-origin"],
    ["cross-origin-opener-policy", "same-origin"],
    ["permissions-policy", "camera=(), microphone=(), geolocation=()"],
  ]);
  if (appUrl.startsWith("https:")) headers.set("strict-transport-security", "max-age=31536000");
  return headers;
}

/** Next, and the monitor, which changes tests as the dashboard does. */
export async function startDashboard({
  settings,
  pool,
  server,
  dev,
  ...shared
}: DashboardOptions): Promise<Dashboard> {
  const setupToken = settings.setupToken ?? shared.vault.derive("setup");
  const app = next({ dir: packagePath(""), dev, httpServer: server });
  const [auth] = await Promise.all([authService(settings), app.prepare()]);
  provideRuntime({ ...shared, setupToken, auth, log, prisma: prismaOn(pool) });

  const handleInNext = app.getRequestHandler();
  const headers = securityHeaders(shared.appUrl);
  const webhookAgent = createOutboundAgent();
  return {
    handle(request, response) {
      const forwardedFor = request.headers["x-forwarded-for"]?.toString();
      request.headers[CLIENT_ADDRESS_HEADER] = clientAddress(
        request.socket.remoteAddress ?? "",
        forwardedFor,
        settings.proxyHops,
      );
      response.setHeaders(headers);
      return handleInNext(request, response);
    },
    setupUrl: (await isClaimed()) ? null : `${shared.appUrl}/sign-up?token=${encodeURIComponent(setupToken)}`,
    jobs: [
      repeat("monitor", 2000, checkLiveTests),
      repeat("webhooks", 1000, () => deliverNotices(webhookAgent)),
    ],
  };
}
