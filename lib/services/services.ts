import type { Logger } from "pino";
import type { PrismaClient } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import type { Vault } from "@/lib/secrets/vault";
import type { Clock } from "@/lib/system/clock";

/** What start-up opens, and passes to the dashboard's routes and to jobs. */
export interface Services {
  prisma: PrismaClient;
  sql: Sql;
  vault: Vault;
  clock: Clock;
  log: Logger;
  /** The address that people open. */
  appUrl: string;
}

/** One organization, and the services to work on it with. Whoever takes one limits every query to its `id`. */
export interface Scope<Needed extends keyof Services = keyof Services> {
  id: string;
  services: Pick<Services, Needed>;
}
