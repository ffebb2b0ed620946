import { afterAll, expect, test } from "vitest";
import { runRound } from "../../bench/load";
import { startProvider } from "../../bench/peers";
import { cleanUp } from "../../bench/processes";
import { splitlaneTarget, startInstallation } from "../../bench/splitlane";
import { hasPostgres, query } from "../support/postgres";

afterAll(cleanUp);

test.runIf(hasPostgres && process.platform === "linux")(
  "a round of the benchmark fails when a reply has no row",
  async () => {
    const target = await splitlaneTarget("Splitlane", await startInstallation(), await startProvider(), {
      keyCount: 2,
    });
    const threeCalls = { connections: 3, seconds: 0 };
    await runRound(target, threeCalls);

    await query(
      target.databaseUrl,
      `CREATE FUNCTION lose_row() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
       CREATE TRIGGER lose_row BEFORE INSERT ON splitlane.requests FOR EACH ROW EXECUTE FUNCTION lose_row()`,
    );
    await expect(runRound(target, threeCalls)).rejects.toThrow("6 replies, but 3 in the rollup");
    await expect(runRound({ ...target, finishRound: null }, threeCalls)).rejects.toThrow(
      "3 replies, but 0 rows",
    );
  },
);
