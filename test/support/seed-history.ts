// What gathers beside the calls of test/support/seed.ts. A `percent` is of the organization's calls, drawn at random.
import { NIL } from "uuid";
import { firstIdAt } from "@/lib/call-rows/ids";
import { query } from "./postgres";
import { copies, record } from "./seed";

const DRAWN = `SELECT * FROM splitlane.requests TABLESAMPLE BERNOULLI ($2)
  WHERE organization_id = $1 AND purpose = 'traffic' AND variant_name = 'control' AND success`;

/** Another id of the same millisecond. */
const idBeside = (id, digit) => `overlay(${id}::text PLACING '${digit}' FROM 15)::uuid`;

export const simulateFeedback = (databaseUrl, orgId, percent) =>
  query(
    databaseUrl,
    `INSERT INTO splitlane.pending_feedback (organization_id, subject_id, metric, value, test_id, variant_name, unit_digest, created_at)
     SELECT $1, id, 'thumbs_up', latency_ms % 2, test_id, variant_name, unit_digest, created_at
     FROM splitlane.requests TABLESAMPLE BERNOULLI ($2) WHERE organization_id = $1`,
    [orgId, percent],
  );

/** Has the winner of a completed test serve calls like those of the control. */
export const simulateRollout = (databaseUrl, { organization_id, id, model, variants }, percent) =>
  query(
    databaseUrl,
    record(`SELECT copy.* FROM (${DRAWN}) original, jsonb_populate_record(NULL::splitlane.requests,
      to_jsonb(original) || $3 || jsonb_build_object('id', ${idBeside("original.id", 8)})) copy`),
    [
      organization_id,
      percent,
      {
        ...{ rollout_id: id, requested_model: model, served_model: variants[1].model },
        ...{ test_id: null, variant_name: null, unit: null, unit_digest: null, provider_response_id: null },
      },
    ],
  );

/** Has a shadow test mirror calls of the control, each with its copy and its pair. They add nothing to its scores. */
export async function simulatePairs(databaseUrl, { organization_id, id, variants }, percent) {
  const [, { name, model }] = variants;
  const copyId = idBeside("m.request_id", 9);
  await query(
    databaseUrl,
    `WITH m AS (
       INSERT INTO splitlane.mirrored_calls (test_id, request_id, unit_digest, unit)
       SELECT $3, id, unit_digest, unit FROM (${DRAWN}) drawn ORDER BY id ON CONFLICT DO NOTHING RETURNING *
     ), paired AS (
       INSERT INTO splitlane.pairs (test_id, id, variant_name, control_id, unit_digest, state, scores, judgment_state, judgment)
       SELECT test_id, ${copyId}, $4, request_id, unit_digest, 'counted', '{"error_rate": [0, 0]}', 'counted', 0 FROM m
     ), copied AS (
       INSERT INTO splitlane.requests SELECT copy.* FROM m,
         LATERAL (SELECT * FROM splitlane.requests WHERE organization_id = $1 AND id = m.request_id OFFSET 0) original,
         jsonb_populate_record(NULL::splitlane.requests, to_jsonb(original) || jsonb_build_object('id', ${copyId}, 'test_id', m.test_id,
           'purpose', 'shadow', 'variant_name', $4::text, 'served_model', $5::text, 'provider_response_id', NULL,
           'key_id', '${NIL}', 'user_id', '${NIL}', 'team_id', NULL)) copy
     )
     INSERT INTO splitlane.pending_batches (organization_id, mirrored_by, request_ids, unit_digests)
     SELECT $1::uuid, queue.mirrored_by, array_agg(queue.id), array_agg(unit_digest)
     FROM (SELECT *, row_number() OVER () / 10000 AS batch FROM m) m,
       LATERAL (VALUES (test_id, request_id), (NULL, ${copyId})) queue (mirrored_by, id)
     GROUP BY batch, queue.mirrored_by`,
    [organization_id, percent, id, name, model],
  );
}

/** Adds older copies of the organization's newest row in `table`, each a second before the last. */
export async function copyNewest(databaseUrl, table, orgId, count) {
  const [{ id }] = await query(
    databaseUrl,
    `SELECT id FROM splitlane.${table} WHERE organization_id = $1 ORDER BY id DESC LIMIT 1`,
    [orgId],
  );
  const time = "(original.created_at - n * interval '1 second')";
  const changes = `'created_at', ${time}, 'reason', 'copy:' || made.id,
    'id', lpad(to_hex((extract(epoch FROM ${time}) * 1000)::bigint), 12, '0') || right(replace(made.id::text, '-', ''), 20)`;
  await query(databaseUrl, copies(table, changes), [id, count]);
}

/** Removes the rows of calls from before a time, as retention does. */
export async function removeCallsBefore(databaseUrl, orgId, time) {
  for (let after = firstIdAt(new Date(0)); after;)
    [{ after }] = await query(databaseUrl, "SELECT splitlane.remove_old_calls($1, $2, $3, 10000) AS after", [
      orgId,
      after,
      firstIdAt(time),
    ]);
}
