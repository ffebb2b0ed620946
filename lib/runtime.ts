import type { AuthService } from "@/lib/auth/supabase";
import type { PrismaClient } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import type { Gateway } from "@/lib/gateway/gateway";
import type { Vault } from "@/lib/secrets/vault";

import type { Logger } from "pino";

/** What start-up opens and the dashboard uses. */
export interface Runtime {
  appUrl: string;
  setupToken: string;
  log: Logger;
  prisma: PrismaClient;
  sql: Sql;
  vault: Vault;
  auth: AuthService;
  gateway: Gateway;
}

// Next bundles its own copy of this module, so a module variable would not be shared with the server.
const shared = globalThis as { splitlaneRuntime?: Runtime };

export function provideRuntime(value: Runtime): void {
  shared.splitlaneRuntime = value;
}

export function runtime(): Runtime {
  if (!shared.splitlaneRuntime)
    throw new Error("The dashboard needs Splitlane's own server: run `npm start` or `npm run dev`");
  return shared.splitlaneRuntime;
}
