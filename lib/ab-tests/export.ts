import { stringify } from "csv-stringify/sync";
import { NIL } from "uuid";
import { z } from "zod";
import { definitionsIn, metricDefinitions } from "@/lib/analysis/metric-store";
import type { Sql } from "@/lib/db/sql";
import { divisorOf, type MetricDefinition } from "@/lib/metrics/definition";
import { presentRequest, type StoredRequest } from "@/lib/requests/rows";
import { RequestRow } from "@/lib/requests/schema";
import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import { foldTotals } from "@/lib/totals/fold";
import { choice } from "@/lib/values/fields";
import { plainDollars } from "@/lib/values/money";

export const ExportQuery = z.object({ level: choice(["requests", "units"]).default("requests") });

const MAX_PAGE_ROWS = 2000;

/** Dollars are written with all their digits, which a number's own text (9.4e-8) would not do. */
class Dollars {
  constructor(readonly nanos: number) {}
}

interface Table<Row> {
  header: string[];
  /** Takes the organization, the test, the cursor of the last row read, and a limit. */
  pageSql: string;
  cells(row: Row): unknown[];
}

type Cursored = { cursor: string };

function requestTable(
  metrics: MetricDefinition[],
): Table<StoredRequest & Cursored & { feedback: [string, number][] | null }> {
  const columns = RequestRow.keyof().options;
  const rated = metrics
    .filter(({ feedback, scope }) => feedback && scope === "request")
    .map(({ name }) => name);
  return {
    header: [...columns, ...rated.map((name) => `feedback_${name}`)],
    pageSql: `
      SELECT r.*, r.id AS cursor, (
        SELECT json_agg(json_build_array(f.metric, f.value)) FROM splitlane.feedback f WHERE f.organization_id = $1 AND f.subject_id = r.id
      ) AS feedback
      FROM splitlane.requests r WHERE r.organization_id = $1 AND r.test_id = $2 AND r.id > $3 ORDER BY r.id LIMIT $4`,
    cells(stored) {
      const dollars = (nanos: number | null) => (nanos === null ? null : new Dollars(nanos));
      const row = {
        ...presentRequest(stored),
        cost: dollars(stored.cost_nanos),
        estimated_cost: dollars(stored.estimate_nanos),
      };
      const feedback = new Map(stored.feedback);
      return [...columns.map((column) => row[column]), ...rated.map((name) => feedback.get(name))];
    },
  };
}

interface UnitRow extends Cursored {
  unit: string;
  variant_name: string;
  calls: number;
  totals: [metric: string, y: number, m: number][];
}

/** Y and M of each metric, as the analysis uses them. */
function unitTable(metrics: MetricDefinition[]): Table<UnitRow> {
  const pair = (metric: MetricDefinition, { totals, calls }: UnitRow) => {
    const [, y = 0, counted = 0] = totals.find(([name]) => name === metric.name) ?? [];
    const m = { values: counted, calls, unit: 1 }[divisorOf(metric)];
    if (m === 0) return [null, 0];
    return [metric.displayUnit === "usd" ? new Dollars(y) : y, m];
  };
  return {
    header: [
      "unit",
      "unit_digest",
      "variant_name",
      "requests",
      ...metrics.flatMap(({ name }) => [`${name}_y`, `${name}_m`]),
    ],
    pageSql: `
      SELECT u.unit, u.unit_digest AS cursor, u.variant_name, u.calls, (
        SELECT json_agg(json_build_array(metric, y, m)) FROM (
          SELECT * FROM splitlane.unit_metrics(u) UNION ALL
          SELECT f.metric, f.y, f.m FROM splitlane.unit_feedback f WHERE f.test_id = u.test_id AND f.unit_digest = u.unit_digest
        ) every_metric
      ) AS totals
      FROM splitlane.unit_totals u
      WHERE u.test_id = (SELECT id FROM splitlane.ab_tests WHERE organization_id = $1 AND id = $2) AND u.unit_digest > $3
      ORDER BY u.unit_digest LIMIT $4`,
    cells: (row) => [
      row.unit,
      row.cursor,
      row.variant_name,
      row.calls,
      ...metrics.flatMap((metric) => pair(metric, row)),
    ],
  };
}

const toCsv = (rows: unknown[][], bom = false) =>
  stringify(rows, {
    bom,
    record_delimiter: "windows",
    quoted_match: /[\r\n;\t]/,
    cast: {
      boolean: String,
      object: (value) => (value instanceof Dollars ? plainDollars(value.nanos) : JSON.stringify(value)),
      // Only text is guarded against being run as a formula: a negative number stays a number.
      string: (value) => ({ value: /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(value) ? `'${value}` : value }),
    },
  });

/** One short query for each page, made only when the reader wants more, so that calls never wait long. */
function csvStream<Row extends Cursored>(
  sql: Sql,
  test: TestRow,
  table: Table<Row>,
): ReadableStream<Uint8Array> {
  const limit = Math.min(sql.pageRows, MAX_PAGE_ROWS);
  let cursor: string = NIL;
  return new ReadableStream({
    // The byte order mark makes spreadsheets read the file as UTF-8.
    start: (controller) => controller.enqueue(Buffer.from(toCsv([table.header], true))),
    async pull(controller) {
      const rows = await sql.query<Row>(table.pageSql, [test.organization_id, test.id, cursor, limit]);
      const last = rows.at(-1);
      if (!last) return controller.close();
      cursor = last.cursor;
      controller.enqueue(Buffer.from(toCsv(rows.map(table.cells))));
    },
  });
}

export async function exportTest(org: Scope, test: TestRow, level: "requests" | "units"): Promise<Response> {
  const { prisma, sql } = org.services;
  await foldTotals(sql, test.organization_id);
  const metrics = definitionsIn(test, await metricDefinitions(prisma, org.id));
  const body =
    level === "units"
      ? csvStream(sql, test, unitTable(metrics))
      : csvStream(sql, test, requestTable(metrics));
  const name =
    test.name
      .replace(/[^A-Za-z0-9]+/g, "-")
      .slice(0, 60)
      .replace(/^-|-$/g, "") || "test";
  return new Response(body, {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="${name}-${level}.csv"`,
    },
  });
}
