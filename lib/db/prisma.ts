import { PrismaPg } from "@prisma/adapter-pg";
import type pg from "pg";
import { PrismaClient } from "./generated/client";

export function prismaOn(pool: pg.Pool): PrismaClient {
  return new PrismaClient({
    adapter: new PrismaPg(pool, { schema: "splitlane" }),
    transactionOptions: { maxWait: 15_000, timeout: 60_000 },
  });
}
