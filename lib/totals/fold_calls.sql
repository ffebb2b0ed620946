-- Folds about `max_rows` of the calls queued up to batch `last_id`. Says whether it may have left some.
CREATE OR REPLACE FUNCTION fold_calls(organization uuid, last_id bigint, max_rows int) RETURNS boolean
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET random_page_cost = 1.1 AS $$
DECLARE
  ids uuid[];
  mirrored jsonb;
  calls splitlane.counted_call[];
BEGIN
  WITH page AS (
    SELECT id, sum(cardinality(request_ids)) OVER (ORDER BY id) - cardinality(request_ids) AS calls_before
    FROM splitlane.pending_batches WHERE organization_id = organization AND id <= last_id ORDER BY id LIMIT max_rows
  ), taken AS (
    DELETE FROM splitlane.pending_batches
    WHERE organization_id = organization AND id <= (SELECT max(id) FROM page WHERE calls_before < max_rows)
    RETURNING request_ids, unit_digests, mirrored_by
  )
  SELECT ARRAY(SELECT unnest(request_ids) FROM taken WHERE mirrored_by IS NULL), (
    SELECT jsonb_agg(m) FROM (SELECT mirrored_by, unnest(request_ids) AS id, unnest(unit_digests) AS digest FROM taken WHERE mirrored_by IS NOT NULL) m
  ) INTO ids, mirrored;
  IF cardinality(ids) = 0 AND mirrored IS NULL THEN RETURN false; END IF;

  -- OFFSET 0 keeps this a look-up for each id, whatever the planner believes of the table's size.
  calls := ARRAY(
    SELECT ROW(
      -- Lists find a period's rows by the time in their ids. A copy gets its id when it is queued, and may be sent later.
      CASE WHEN r.purpose <> 'shadow' THEN r.created_at
        ELSE to_timestamp(('x' || left(replace(r.id::text, '-', ''), 12))::bit(48)::bigint / 1000.0) END,
      r.cost_nanos, r.estimate_nanos, r.key_id, r.team_id, r.test_id, r.rollout_id,
      r.unit_digest, r.latency_ms, r.input_tokens, r.output_tokens, r.cache_read_tokens, r.success, r.outcome = 'client_aborted',
      r.fallback, r.purpose <> 'judge' AND r.test_id IN (SELECT id FROM splitlane.ab_tests WHERE organization_id = organization),
      r.served_model, r.variant_name, r.unit, CASE WHEN r.purpose = 'playground' THEN 'traffic' ELSE r.purpose::text END,
      CASE WHEN r.purpose = 'traffic' AND r.endpoint IN ({{tested_endpoints}}) THEN lower(btrim(r.requested_model)) END,
      r.endpoint, r.features, r.template_id, r.end_user IS NOT NULL, r.cache_write_tokens, r.reasoning_tokens,
      CASE WHEN r.fallback THEN r.attempts -> 0 ->> 'model' END, {{metric_values}}
    )::splitlane.counted_call
    FROM unnest(ids) wanted, LATERAL (SELECT * FROM splitlane.requests WHERE organization_id = organization AND id = wanted OFFSET 0) r
  );
  -- A real call that a shadow test has mirrored counts once more, as a call of that test's control, and under no key.
  IF mirrored IS NOT NULL THEN
    calls := calls || ARRAY(
      SELECT ROW(
        r.created_at, r.cost_nanos, r.estimate_nanos, '00000000-0000-0000-0000-000000000000', NULL, m.mirrored_by, NULL,
        m.digest, r.latency_ms, r.input_tokens, r.output_tokens, r.cache_read_tokens, r.success, false,
        r.fallback, true, r.served_model, t.control, NULL, 'mirrored',
        NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, {{metric_values}}
      )::splitlane.counted_call
      FROM jsonb_to_recordset(mirrored) m (mirrored_by uuid, id uuid, digest uuid),
        LATERAL (SELECT variants -> 0 ->> 'name' AS control FROM splitlane.ab_tests WHERE organization_id = organization AND id = m.mirrored_by) t,
        LATERAL (SELECT * FROM splitlane.requests WHERE organization_id = organization AND id = m.id OFFSET 0) r
    );
  END IF;
  PERFORM splitlane.note_late_calls(organization, ids || ARRAY(SELECT id FROM jsonb_to_recordset(mirrored) m (id uuid)));
  PERFORM splitlane.fold_usage(organization, calls);
  PERFORM splitlane.fold_workloads(organization, calls);
  PERFORM splitlane.fold_variants(calls);
  PERFORM splitlane.fold_units(calls);
  RETURN cardinality(ids) + coalesce(jsonb_array_length(mirrored), 0) >= max_rows;
END $$;
