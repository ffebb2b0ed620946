import { query } from "../../test/support/postgres";
import { bodies, compare } from "../load";
import { startBareProxy, startPortkey, startProvider } from "../peers";
import { printLoad } from "../report";
import { splitlaneTarget, startEmbedded, startInstallation } from "../splitlane";

/** Figures that have no goal. */
export async function variations() {
  const provider = await startProvider();
  const installation = await startInstallation();
  const plain = await splitlaneTarget("PostgreSQL", installation, provider);
  const translated = await splitlaneTarget("Translated to Messages", installation, provider, {
    kind: "anthropic",
  });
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
    await compare([plain, translated, embedded, slow, slowMetered], { seconds: 5, rounds: 5 }),
  );

  const gateways = [
    await startBareProxy(provider),
    await startPortkey(provider),
    { ...plain, name: "Splitlane" },
  ];
  printLoad(
    "Requests of 1 MB, 16 connections",
    await compare(gateways, {
      connections: 16,
      seconds: 5,
      rounds: 3,
      bodyOf: bodies({ bytes: 1024 * 1024 }),
    }),
  );
}
