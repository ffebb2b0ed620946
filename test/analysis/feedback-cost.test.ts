import { randomUUID } from "node:crypto";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { sqlOn } from "@/lib/db/sql";
import { FeedbackIntake } from "@/lib/feedback/intake";
import { foldTotals } from "@/lib/totals/fold";
import { useDatabase } from "../support/database";
import { insertOrganization } from "../support/entries";
import { twoVariants } from "../support/organization";
import { hasPostgres } from "../support/postgres";
import { simulateCalls } from "../support/seed";

const ROWS = 20_000;
const METRICS = new Map([
  ["thumbs_up", { kind: "rate", scope: "request" }],
  ["revenue", { kind: "amount", scope: "unit" }],
]);

const nodesOf = (plan) => [plan, ...(plan.Plans ?? []).flatMap(nodesOf)];

describe.skipIf(!hasPostgres)(
  "one item of feedback, with no settings on its connection, as behind a pooler",
  () => {
    const database = useDatabase("postgres");

    /** Runs `work`, and gives the plan of each statement that it caused, those inside functions too. */
    async function plansOf(work) {
      const pool = new pg.Pool({ connectionString: database.url, max: 1 });
      onTestFinished(() => pool.end());
      const plans = [];
      pool.on("connect", (client) =>
        client.on("notice", ({ message }) => plans.push(JSON.parse(message.slice(message.indexOf("{"))))),
      );
      // At this threshold, JIT shows here what it would at a thousand times the rows.
      await pool.query(
        `LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_nested_statements = on; SET auto_explain.log_analyze = on;
       SET auto_explain.log_format = json; SET auto_explain.log_level = notice; SET jit_above_cost = 100`,
      );
      await work(sqlOn(pool));
      return plans;
    }

    test("reads a few rows and compiles nothing, before the first ANALYZE and after it", async () => {
      const { sql, url } = database;
      await sql.query("ALTER TABLE splitlane.requests SET (autovacuum_enabled = off)");
      const running = { id: randomUUID(), organization_id: await insertOrganization(sql) };
      const orgId = running.organization_id;
      await sql.query(
        `INSERT INTO splitlane.ab_tests (id, precedence, organization_id, name, traffic_percentage, variants, assignment_unit, streaming, goal, updated_at)
       VALUES ($1, $1, $2, 'Test', 1, $3, 'end_user', 'measure', '{}', now())`,
        [running.id, orgId, JSON.stringify(twoVariants("large", "small"))],
      );
      await simulateCalls(url, running, {
        keyIds: [orgId],
        userId: orgId,
        first: 1,
        last: ROWS,
        start: Date.now() - ROWS,
        stepMs: 1,
        units: ROWS / 4,
      });
      await foldTotals(sql, orgId);
      const [call] = await sql.query("SELECT * FROM splitlane.requests ORDER BY id DESC LIMIT 1");
      const openTests = new Map([
        [running.id, { ...running, kind: "live", variants: twoVariants("large", "small") }],
      ]);
      const caller = { orgId, config: { feedbackMetrics: METRICS, openTests } };

      for (const prepare of ["SELECT", "ANALYZE"]) {
        await sql.query(prepare);
        for (const item of [
          { metric: "thumbs_up", value: 1, request_id: call.id },
          { metric: "thumbs_up", value: 0, request_id: call.provider_response_id },
          { metric: "revenue", value: 5, unit: call.unit },
        ]) {
          const plans = await plansOf(async (bare) => {
            expect(
              await new FeedbackIntake(bare).take(caller, Buffer.from(JSON.stringify(item)), new Date()),
            ).toEqual({
              recorded: 1,
            });
            await foldTotals(bare, orgId);
          });
          const rowsRead = plans
            .flatMap(({ Plan }) => nodesOf(Plan))
            .map(
              (node) => node["Actual Loops"] * (node["Actual Rows"] + (node["Rows Removed by Filter"] ?? 0)),
            );
          expect(rowsRead.length).toBeGreaterThan(10);
          expect(Math.max(...rowsRead)).toBeLessThan(10);
          expect(plans.filter((plan) => plan.JIT).map((plan) => plan["Query Text"])).toEqual([]);
        }
      }
    });
  },
);
