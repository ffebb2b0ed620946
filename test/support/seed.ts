// Every statement that changes rows straight in the database to set a scene, for tests and for the benchmark.
import { requestIdAt } from "@/lib/call-rows/ids";
import { assign } from "@/lib/gateway/selection/assign";
import { query } from "./postgres";

/** Stores the rows of `select`, and queues them for the totals as the gateway would. $1 is the organization. */
export const record = (select, columns = "") => `
  WITH inserted AS (INSERT INTO splitlane.requests ${columns} ${select} RETURNING id, unit_digest)
  INSERT INTO splitlane.pending_batches (organization_id, request_ids, unit_digests)
  SELECT $1, array_agg(id), array_remove(array_agg(unit_digest), NULL) FROM (SELECT *, (row_number() OVER () - 1) / 10000 AS batch FROM inserted) numbered GROUP BY batch ORDER BY batch`;

const COPIES = record(`
  SELECT copy.* FROM splitlane.requests original
  JOIN jsonb_array_elements($3) changes ON changes ->> 'variant_name' = original.variant_name,
    jsonb_populate_record(original, changes) copy
  WHERE original.organization_id = $1 AND original.id = ANY ($2)`);

/**
 * Adds a call for each of `users` to a test that is split by end user. Each is a copy of a real call
 * of that user's variant: `originals` holds the id of one for each variant. Gives each call's id, variant and user.
 */
export async function copyCalls(databaseUrl, running, originals, users) {
  const at = new Date();
  const split = { ...running, trafficShare: 1 };
  const changes = users.map((user) => {
    const { variant, digest } = assign(split, user);
    const id = requestIdAt(at);
    return {
      id,
      created_at: at,
      variant_name: variant.name,
      unit: user,
      unit_digest: digest,
      end_user: user,
      provider_response_id: `copy-${id}`,
    };
  });
  await query(databaseUrl, COPIES, [running.organization_id, originals, JSON.stringify(changes)]);
  return changes.map(({ id, variant_name, unit }) => ({ id, variant: variant_name, user: unit }));
}

// Each call has the unit digest and the variant that the gateway would give it.
const SIMULATED = record(
  `SELECT $1, (lpad(to_hex(ms), 12, '0') || '7' || right(noise, 19))::uuid, to_timestamp(ms / 1000.0),
      ($3::uuid[])[1 + n % cardinality($3::uuid[])], ($13::uuid[])[1 + n % cardinality($13::uuid[])], $4,
      $2::uuid, encode(substr(hash, 1, 16), 'hex')::uuid, unit, unit, CASE WHEN on_control THEN 'control' ELSE 'challenger' END, 'large',
      CASE WHEN on_control THEN 'large' ELSE 'small' END, '/v1/chat/completions',
      (CASE WHEN ok THEN 'success' ELSE 'provider_error' END)::splitlane.outcome, CASE WHEN ok THEN 200 ELSE 502 END, ok, false, false, false,
      200 + n % 1801, 100 + n % 1009, 50, 0, 0, (100 + n % 1009 + 200) * CASE WHEN on_control THEN 2500 ELSE 150 END, 'stop', 'chatcmpl-' || noise::uuid
    FROM generate_series($5::bigint, $6::bigint) n,
      LATERAL (SELECT ($7::float8 + n * $8::float8)::bigint AS due, 'user-' || n / $10 * 7919 % $9 AS unit, md5(n::text) AS noise OFFSET 0) a,
      LATERAL (SELECT CASE WHEN due < $11 THEN due - due % 3600000 * 59 / 60 ELSE due END AS ms, sha256(convert_to($2::text || ':' || unit, 'UTF8')) AS hash OFFSET 0) b,
      LATERAL (SELECT get_byte(hash, 16) < 128 AS on_control, coalesce(n % $12 > 0, true) AS ok) c`,
  `(organization_id, id, created_at, key_id, team_id, user_id, test_id, unit_digest, unit, end_user, variant_name, requested_model, served_model,
      endpoint, outcome, status_code, success, streamed, fallback, incomplete, latency_ms, input_tokens, output_tokens,
      cache_read_tokens, cache_write_tokens, cost_nanos, finish_reason, provider_response_id)`,
);

/**
 * Adds calls number `first` to `last` to a 50/50 test of `large` and `small`. Call n is made at `start + n * stepMs`,
 * except that an hour's calls before the time `bunchedUntil` all come in its first minute. A unit makes `inARow` calls at a time.
 */
export function simulateCalls(databaseUrl, running, calls) {
  const { keyIds, userId, first, last, start, stepMs, units } = calls;
  const { inARow = 1, bunchedUntil = 0, failEvery = null, teamIds = null } = calls;
  return query(databaseUrl, SIMULATED, [
    ...[running.organization_id, running.id, keyIds, userId, first, last, start, stepMs, units],
    ...[inARow, bunchedUntil, failEvery, teamIds],
  ]);
}

export const backdateStart = (databaseUrl, running, startedAt) =>
  query(
    databaseUrl,
    `WITH period AS (UPDATE splitlane.active_periods SET started_at = $2 WHERE test_id = $1)
     UPDATE splitlane.ab_tests SET started_at = $2 WHERE id = $1`,
    [running.id, startedAt],
  );

/** Makes a test's samples be dealt for review in the order in which their calls came. */
export const drawInOrder = (databaseUrl, running) =>
  query(
    databaseUrl,
    `UPDATE splitlane.samples s SET draw = (SELECT count(*) FROM splitlane.samples WHERE test_id = $1 AND id < s.id) / 1000.0
     WHERE test_id = $1`,
    [running.id],
  );

export const clearThrottles = (databaseUrl) => query(databaseUrl, "DELETE FROM splitlane.throttles");

/**
 * Keeps what earlier files have left from slowing a shared server down: its monitor checks every live
 * test, and making an organization reads all of its owner's others.
 */
export async function tidyUp(databaseUrl, keptOrgId) {
  await query(
    databaseUrl,
    `WITH ended AS (
       UPDATE splitlane.ab_tests SET status = 'completed', frozen = false, rollout_active = false
       WHERE status IN ('running', 'paused') OR rollout_active
     ) DELETE FROM splitlane.members WHERE organization_id <> $1`,
    [keptOrgId],
  );
  await clearThrottles(databaseUrl);
}

/** The row `id` as number 1 to `count` of `table`, with `changes` made to it. $1 is the id and $2 the count. */
export const copies = (table, changes) => `
  INSERT INTO splitlane.${table}
  SELECT copy.* FROM splitlane.${table} original, generate_series(1, $2::int) n,
    LATERAL (SELECT lpad(n::text, 5, '0') AS number, (lpad(to_hex(n), 12, '0') || '7' || right(md5($1::text || n), 19))::uuid AS id) made,
    jsonb_populate_record(original, jsonb_build_object('id', made.id, ${changes})) copy
  WHERE original.id = $1::text::uuid`;

/** Adds older copies of a key, named "Key 00001" and so on. They have no secret. */
export const copyKey = (databaseUrl, key, count) =>
  query(
    databaseUrl,
    `WITH copied AS (${copies("keys", "'name', 'Key ' || number, 'key_hash', made.id")} RETURNING id)
     INSERT INTO splitlane.key_meters (key_id) SELECT id FROM copied`,
    [key.id, count],
  );

/** Adds copies of a model, named "model-00001" and so on. */
export const copyModel = (databaseUrl, model, count) =>
  query(databaseUrl, copies("models", "'name', 'model-' || number, 'lookup_name', 'model-' || number"), [
    model.id,
    count,
  ]);

/** Adds older copies of a test, named "Test 00001" and so on, without its results. */
export const copyTest = (databaseUrl, test, count) =>
  query(databaseUrl, copies("ab_tests", "'name', 'Test ' || number, 'precedence', made.id"), [
    test.id,
    count,
  ]);

/** Adds copies of a running test that the monitor watches, as it does the original. Gives them. */
export async function copyRunningTest(databaseUrl, running, count) {
  await copyTest(databaseUrl, running, count);
  return query(
    databaseUrl,
    `WITH copied AS (SELECT * FROM splitlane.ab_tests WHERE organization_id = $1 AND id <> $2 AND status = 'running'), periods AS (
       INSERT INTO splitlane.active_periods (id, organization_id, test_id, started_at) SELECT id, organization_id, id, started_at FROM copied
     ) SELECT id, organization_id, splitlane.schedule_job('check_test', id::text, organization_id, now()) FROM copied`,
    [running.organization_id, running.id],
  );
}
