import { readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "@/server/database";
import { schemaDiff } from "../../scripts/schema-diff";
import { databaseEnv, DATABASES } from "../support/product";
import { scratchFolder } from "../support/server";

async function diffAgainst(schema) {
  const dataDir = scratchFolder();
  const database = await openDatabase({
    dataDir,
    databaseUrl: (await databaseEnv(DATABASES.at(-1))).DATABASE_URL ?? null,
  });
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  return schemaDiff(database.pool, schema).finally(database.close);
}

const schema = readFileSync("prisma/schema.prisma", "utf8");

test("schema.prisma and the migrations agree", async () => {
  expect(await diffAgainst(schema)).toBeNull();
});

test("a column that no migration adds is noticed", async () => {
  expect(await diffAgainst(schema.replace("model Team {", "model Team {\n  colour String?"))).toMatch(
    /ADD COLUMN\s+"colour"/,
  );
});
