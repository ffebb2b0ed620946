import { setTimeout as sleep } from "node:timers/promises";
import { GRAIN_MS } from "@/lib/totals/schema";
import { query } from "../test/support/postgres";
import { until } from "../test/support/wait";
import { figure } from "./report";

const PAGE = 250_000;
const DAYS = 29;

// Simulated calls, evenly over the last month, each with the unit digest and variant that the gateway would give it.
const INSERT = `
  WITH inserted AS (
    INSERT INTO splitlane.requests (
      organization_id, id, created_at, key_id, user_id, test_id, unit_digest, unit, end_user, variant_name, requested_model, served_model,
      endpoint, outcome, status_code, success, streamed, fallback, playground, incomplete, latency_ms, input_tokens, output_tokens,
      cache_read_tokens, cache_write_tokens, cost_nanos, finish_reason, provider_response_id)
    SELECT $1, (lpad(to_hex(ms), 12, '0') || '7' || right(md5(n::text), 19))::uuid, to_timestamp(ms / 1000.0), ($3::uuid[])[1 + person % cardinality($3::uuid[])], $4,
      $2::uuid, encode(substr(hash, 1, 16), 'hex')::uuid, unit, unit, CASE WHEN on_control THEN 'control' ELSE 'challenger' END, 'large',
      CASE WHEN on_control THEN 'large' ELSE 'small' END, '/v1/chat/completions', 'success', 200, true, false, false, false, false,
      200 + n % 1801, 100 + n % 1009, 50, 0, 0, (100 + n % 1009 + 200) * CASE WHEN on_control THEN 2500 ELSE 150 END, 'stop', 'chatcmpl-' || md5(n::text)::uuid
    FROM generate_series($5::bigint, $6::bigint) n,
      LATERAL (SELECT ($7::float8 + n * $8::float8)::bigint AS ms, n * 7919 % $9 AS person, 'user-' || n * 7919 % $9 AS unit) a,
      LATERAL (SELECT sha256(convert_to($2::text || ':' || unit, 'UTF8')) AS hash OFFSET 0) b,
      LATERAL (SELECT get_byte(hash, 16) < 128 AS on_control) c
    RETURNING id
  )
  INSERT INTO splitlane.pending_batches (organization_id, request_ids)
  SELECT $1, array_agg(id) FROM (SELECT id, (row_number() OVER () - 1) / 10000 AS batch FROM inserted) numbered GROUP BY batch ORDER BY batch`;

/** Fills a target's test with rows. The running product works out the totals itself. */
export async function seed(target, rows, units) {
  const { org, running, databaseUrl, owner } = target;
  const keyIds = (await org.get("/keys")).map(({ id }) => id);
  const start = Date.now() - DAYS * GRAIN_MS.day;
  await query(databaseUrl, "UPDATE splitlane.ab_tests SET started_at = $2 WHERE id = $1", [
    running.id,
    new Date(start),
  ]);
  for (let first = 0; first < rows; first += PAGE) {
    const step = (DAYS * GRAIN_MS.day - GRAIN_MS.minute) / rows;
    await query(databaseUrl, INSERT, [
      org.id,
      running.id,
      keyIds,
      owner.user.id,
      first,
      Math.min(first + PAGE, rows) - 1,
      start,
      step,
      units,
    ]);
    process.stderr.write(`\rSeeded ${figure(Math.min(first + PAGE, rows))} of ${figure(rows)} rows`);
  }
  process.stderr.write("\n");
  await until(
    "the totals are folded",
    async () =>
      (await sleep(1000, query(databaseUrl, "SELECT 1 FROM splitlane.pending_batches LIMIT 1"))).length === 0,
    3_600_000,
  );
  await target.finishRound(rows);
  for (const statement of ["VACUUM ANALYZE", "CHECKPOINT"]) await query(databaseUrl, statement);
}
