import { query } from "../../test/support/postgres";
import { compare } from "../load";
import { startProvider } from "../peers";
import { printLoad } from "../report";
import { splitlaneTarget, startEmbedded, startInstallation } from "../splitlane";

/** Figures that have no goal. */
export async function variations() {
  const provider = await startProvider();
  const installation = await startInstallation();
  const plain = await splitlaneTarget("PostgreSQL", installation, provider);
  const embedded = await splitlaneTarget("Embedded database", await startEmbedded(), provider);

  const slowDisk = await startInstallation();
  for (const statement of [
    "ALTER SYSTEM SET commit_delay = 2000",
    "ALTER SYSTEM SET commit_siblings = 0",
    "SELECT pg_reload_conf()",
  ])
    await query(slowDisk.databaseUrl, statement);
  const slow = await splitlaneTarget("2 ms flush", slowDisk, provider);
  const slowMetered = await splitlaneTarget("2 ms flush, metered", slowDisk, provider, { metered: true });
  printLoad(
    "Variations, 64 connections",
    await compare([plain, embedded, slow, slowMetered], { seconds: 5, rounds: 5 }),
  );
}
