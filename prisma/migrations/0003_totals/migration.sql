-- Totals. A call commits only its row and a note in pending_batches; `fold_totals` adds the noted
-- rows to the totals, many at a time. It runs every few seconds and before every read.

-- Whatever changes an organization's totals takes this first, so writers never meet.
CREATE FUNCTION lock_totals(organization uuid) RETURNS void LANGUAGE sql AS $$
  SELECT pg_advisory_xact_lock(hashtext('splitlane.totals'), hashtext(organization::text))
$$;

-- Y and M of each built-in metric for one unit. Cost is in nano-dollars.
CREATE FUNCTION unit_metrics(u unit_totals) RETURNS TABLE (metric text, y numeric, m numeric)
LANGUAGE sql IMMUTABLE AS $$
  VALUES
    ('cost', u.cost_nanos::numeric, u.priced::numeric),
    ('cost_per_unit', u.cost_nanos, least(u.priced, 1)),
    ('calls_per_unit', u.calls, 1),
    ('latency', u.latency_ms, u.timed),
    ('ttft', u.ttft_ms, u.first_tokens),
    ('error_rate', u.unanswered, u.calls),
    ('incomplete_rate', u.incomplete, u.finished)
$$;

-- What the totals need of a row. `test_exists` is false for a call that ended after its test was deleted.
CREATE TYPE counted_call AS (
  created_at timestamptz, cost_nanos bigint, estimate_nanos bigint, key_id uuid, team_id uuid, test_id uuid, rollout_id uuid,
  unit_digest uuid, latency_ms int, ttft_ms int, input_tokens int, output_tokens int, success boolean, aborted boolean,
  fallback boolean, incomplete boolean, test_exists boolean, served_model text, variant_name text, unit text
);

CREATE FUNCTION fold_usage(organization uuid, batch counted_call[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  none CONSTANT uuid := '00000000-0000-0000-0000-000000000000';
BEGIN
  WITH by_minute AS (
    SELECT date_bin('1 minute', c.created_at, 'epoch') AS minute, c.key_id,
      coalesce(c.team_id, none) AS team_id, coalesce(c.test_id, none) AS test_id, coalesce(c.rollout_id, none) AS rollout_id,
      c.test_id IS NOT NULL AND c.unit_digest IS NULL AS unkeyed, coalesce(c.variant_name, '') AS variant_name,
      c.served_model AS model,
      count(*) AS calls,
      count(*) FILTER (WHERE NOT c.success) AS errors,
      count(*) FILTER (WHERE NOT c.success OR c.fallback) AS unanswered,
      count(c.cost_nanos) AS cost_samples, sum(c.cost_nanos) AS cost_nanos, sum(c.estimate_nanos) AS estimate_nanos,
      count(c.input_tokens) AS token_samples, sum(c.input_tokens) AS input_tokens, sum(c.output_tokens) AS output_tokens,
      count(c.latency_ms) AS latency_samples, sum(c.latency_ms) AS latency_ms
    FROM unnest(batch) c GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
  )
  INSERT INTO splitlane.usage_totals AS t (
    organization_id, grain, by_key, period_start, key_id, team_id, test_id, rollout_id, unkeyed, variant_name, model,
    calls, errors, unanswered, cost_samples, cost_nanos, estimate_nanos, token_samples, input_tokens, output_tokens,
    latency_samples, latency_ms
  )
  SELECT organization, g.grain::splitlane.grain, k.by_key, date_bin(g.span, m.minute, 'epoch'), k.key_id, k.team_id,
    m.test_id, m.rollout_id, m.unkeyed, m.variant_name, m.model,
    sum(m.calls), sum(m.errors), sum(m.unanswered), sum(m.cost_samples), coalesce(sum(m.cost_nanos), 0),
    coalesce(sum(m.estimate_nanos), 0), sum(m.token_samples), coalesce(sum(m.input_tokens), 0),
    coalesce(sum(m.output_tokens), 0), sum(m.latency_samples), coalesce(sum(m.latency_ms), 0)
  FROM by_minute m,
    (VALUES ('minute', interval '1 minute'), ('hour', '1 hour'), ('day', '1 day')) g (grain, span),
    LATERAL (VALUES (false, none, none), (true, m.key_id, m.team_id)) k (by_key, key_id, team_id)
  GROUP BY 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
  ON CONFLICT ON CONSTRAINT usage_totals_pkey DO UPDATE SET
    calls = t.calls + excluded.calls, errors = t.errors + excluded.errors, unanswered = t.unanswered + excluded.unanswered,
    cost_samples = t.cost_samples + excluded.cost_samples, cost_nanos = t.cost_nanos + excluded.cost_nanos,
    estimate_nanos = t.estimate_nanos + excluded.estimate_nanos, token_samples = t.token_samples + excluded.token_samples,
    input_tokens = t.input_tokens + excluded.input_tokens, output_tokens = t.output_tokens + excluded.output_tokens,
    latency_samples = t.latency_samples + excluded.latency_samples, latency_ms = t.latency_ms + excluded.latency_ms;
END $$;

CREATE FUNCTION fold_variants(batch counted_call[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  WITH by_latency AS MATERIALIZED (
    SELECT r.test_id, r.variant_name, r.unit_digest IS NULL AS unkeyed, r.latency_ms, count(*) AS calls,
      count(r.cost_nanos) AS cost_samples, sum(r.cost_nanos) AS cost_nanos, sum(r.input_tokens::bigint + r.output_tokens) AS tokens,
      count(*) FILTER (WHERE NOT r.success) AS errors, count(*) FILTER (WHERE r.aborted) AS aborted,
      count(*) FILTER (WHERE r.fallback) AS fallbacks
    FROM unnest(batch) r WHERE r.test_exists GROUP BY 1, 2, 3, 4
  ), bucketed AS (
    INSERT INTO splitlane.latency_buckets AS t (test_id, variant_name, latency_ms, calls)
    SELECT test_id, variant_name, round(latency_ms, least(0, 2 - length(latency_ms::text))), sum(calls - errors)
    FROM by_latency WHERE calls > errors AND latency_ms IS NOT NULL AND NOT unkeyed GROUP BY 1, 2, 3
    ON CONFLICT ON CONSTRAINT latency_buckets_pkey DO UPDATE SET calls = t.calls + excluded.calls
  )
  INSERT INTO splitlane.variant_totals AS t (
    test_id, variant_name, unkeyed, calls, latency_samples, latency_ms, cost_samples, cost_nanos, tokens, errors, aborted, fallbacks
  )
  SELECT test_id, variant_name, unkeyed, sum(calls),
    coalesce(sum(calls) FILTER (WHERE latency_ms IS NOT NULL), 0), coalesce(sum(latency_ms * calls), 0),
    sum(cost_samples), coalesce(sum(cost_nanos), 0), coalesce(sum(tokens), 0), sum(errors), sum(aborted), sum(fallbacks)
  FROM by_latency GROUP BY 1, 2, 3
  ON CONFLICT ON CONSTRAINT variant_totals_pkey DO UPDATE SET
    calls = t.calls + excluded.calls,
    latency_samples = t.latency_samples + excluded.latency_samples, latency_ms = t.latency_ms + excluded.latency_ms,
    cost_samples = t.cost_samples + excluded.cost_samples, cost_nanos = t.cost_nanos + excluded.cost_nanos,
    tokens = t.tokens + excluded.tokens, errors = t.errors + excluded.errors,
    aborted = t.aborted + excluded.aborted, fallbacks = t.fallbacks + excluded.fallbacks;
END $$;

-- A variant's sums move by taking out each changed unit as it was, and putting it back as it is.
CREATE FUNCTION fold_units(batch counted_call[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  WITH added AS MATERIALIZED (
    SELECT r.test_id, r.unit_digest, r.variant_name, min(r.unit COLLATE "C") AS unit, count(*) AS calls,
      count(r.cost_nanos) AS priced, coalesce(sum(r.cost_nanos), 0) AS cost_nanos,
      count(r.latency_ms) FILTER (WHERE r.success) AS timed, coalesce(sum(r.latency_ms) FILTER (WHERE r.success), 0) AS latency_ms,
      count(r.ttft_ms) FILTER (WHERE r.success) AS first_tokens, coalesce(sum(r.ttft_ms) FILTER (WHERE r.success), 0) AS ttft_ms,
      count(*) FILTER (WHERE NOT r.success OR r.fallback) AS unanswered,
      count(r.incomplete) AS finished, count(*) FILTER (WHERE r.incomplete) AS incomplete
    FROM unnest(batch) r WHERE r.test_exists AND r.unit_digest IS NOT NULL GROUP BY 1, 2, 3
  ), stored AS (
    INSERT INTO splitlane.unit_totals AS u (
      test_id, unit_digest, variant_name, unit, calls, priced, cost_nanos, timed, latency_ms, first_tokens, ttft_ms,
      unanswered, finished, incomplete
    )
    SELECT * FROM added
    ON CONFLICT ON CONSTRAINT unit_totals_pkey DO UPDATE SET
      calls = u.calls + excluded.calls, priced = u.priced + excluded.priced, cost_nanos = u.cost_nanos + excluded.cost_nanos,
      timed = u.timed + excluded.timed, latency_ms = u.latency_ms + excluded.latency_ms,
      first_tokens = u.first_tokens + excluded.first_tokens, ttft_ms = u.ttft_ms + excluded.ttft_ms,
      unanswered = u.unanswered + excluded.unanswered,
      finished = u.finished + excluded.finished, incomplete = u.incomplete + excluded.incomplete
    RETURNING u.*
  ), moves AS MATERIALIZED (
    -- The sums of `unit_metrics`, spelt out so that they take one pass: that is several times faster.
    SELECT test_id, variant_name, sign, count(*) AS units, max(calls) AS largest, sum(calls) AS calls_y, sum(calls * calls) AS calls_yy,
      sum(unanswered) AS error_y, sum(unanswered * unanswered) AS error_yy, sum(unanswered * calls) AS error_ym,
      count(nullif(priced, 0)) AS cost_n, sum(cost_nanos) AS cost_y, sum(priced) AS cost_m,
      sum(cost_nanos::numeric * cost_nanos) AS cost_yy, sum(priced * priced) AS cost_mm, sum(cost_nanos::numeric * priced) AS cost_ym,
      count(nullif(timed, 0)) AS latency_n, sum(latency_ms) AS latency_y, sum(timed) AS latency_m,
      sum(latency_ms::numeric * latency_ms) AS latency_yy, sum(timed * timed) AS latency_mm, sum(latency_ms::numeric * timed) AS latency_ym,
      count(nullif(first_tokens, 0)) AS ttft_n, sum(ttft_ms) AS ttft_y, sum(first_tokens) AS ttft_m,
      sum(ttft_ms::numeric * ttft_ms) AS ttft_yy, sum(first_tokens * first_tokens) AS ttft_mm, sum(ttft_ms::numeric * first_tokens) AS ttft_ym,
      count(nullif(finished, 0)) AS incomplete_n, sum(incomplete) AS incomplete_y, sum(finished) AS incomplete_m,
      sum(incomplete * incomplete) AS incomplete_yy, sum(finished * finished) AS incomplete_mm, sum(incomplete * finished) AS incomplete_ym
    FROM (
      -- One statement has one snapshot, so this half reads the units as they were.
      SELECT -1 AS sign, u.* FROM added a JOIN splitlane.unit_totals u USING (test_id, unit_digest)
      UNION ALL SELECT 1, * FROM stored
    ) changed GROUP BY 1, 2, 3
  ), counted AS (
    UPDATE splitlane.variant_totals t
    SET units = t.units + moved.units, largest_unit_calls = greatest(t.largest_unit_calls, moved.largest)
    FROM (SELECT test_id, variant_name, sum(sign * units) AS units, max(largest) AS largest FROM moves GROUP BY 1, 2) moved
    WHERE t.test_id = moved.test_id AND t.variant_name = moved.variant_name AND NOT t.unkeyed
  ), rated AS (
    UPDATE splitlane.metric_sums s SET sum_y_calls = s.sum_y_calls + moved.y_calls
    FROM (
      SELECT a.test_id, a.variant_name, f.metric, sum(f.y * a.calls) AS y_calls
      FROM added a JOIN splitlane.unit_feedback f USING (test_id, unit_digest) GROUP BY 1, 2, 3
    ) moved
    WHERE s.test_id = moved.test_id AND s.variant_name = moved.variant_name AND s.metric = moved.metric
  )
  INSERT INTO splitlane.metric_sums AS s (test_id, variant_name, metric, n, sum_y, sum_m, sum_yy, sum_mm, sum_ym)
  SELECT test_id, variant_name, v.metric, sum(sign * v.n), sum(sign * v.y), sum(sign * v.m), sum(sign * v.yy), sum(sign * v.mm), sum(sign * v.ym)
  FROM moves, LATERAL (VALUES
    ('cost', cost_n, cost_y, cost_m, cost_yy, cost_mm, cost_ym),
    ('cost_per_unit', cost_n, cost_y, cost_n, cost_yy, cost_n, cost_y),
    ('calls_per_unit', units, calls_y, units, calls_yy, units, calls_y),
    ('latency', latency_n, latency_y, latency_m, latency_yy, latency_mm, latency_ym),
    ('ttft', ttft_n, ttft_y, ttft_m, ttft_yy, ttft_mm, ttft_ym),
    ('error_rate', units, error_y, calls_y, error_yy, calls_yy, error_ym),
    ('incomplete_rate', incomplete_n, incomplete_y, incomplete_m, incomplete_yy, incomplete_mm, incomplete_ym)
  ) v (metric, n, y, m, yy, mm, ym)
  WHERE v.n > 0 GROUP BY 1, 2, 3
  ON CONFLICT ON CONSTRAINT metric_sums_pkey DO UPDATE SET
    n = s.n + excluded.n, sum_y = s.sum_y + excluded.sum_y, sum_m = s.sum_m + excluded.sum_m,
    sum_yy = s.sum_yy + excluded.sum_yy, sum_mm = s.sum_mm + excluded.sum_mm, sum_ym = s.sum_ym + excluded.sum_ym;
END $$;

-- Folds about `max_calls` of the calls queued up to batch `last_batch`. Says whether it left some.
CREATE FUNCTION fold_totals(organization uuid, last_batch bigint, max_calls int) RETURNS boolean
LANGUAGE plpgsql SET work_mem = '64MB' SET jit = off SET plan_cache_mode = force_custom_plan SET random_page_cost = 1.1 AS $$
DECLARE
  ids uuid[];
  calls splitlane.counted_call[];
BEGIN
  PERFORM splitlane.lock_totals(organization);

  WITH page AS (
    SELECT id, sum(cardinality(request_ids)) OVER (ORDER BY id) - cardinality(request_ids) AS calls_before
    FROM splitlane.pending_batches WHERE organization_id = organization AND id <= last_batch ORDER BY id LIMIT max_calls
  ), taken AS (
    DELETE FROM splitlane.pending_batches
    WHERE organization_id = organization AND id <= (SELECT max(id) FROM page WHERE calls_before < max_calls)
    RETURNING request_ids
  )
  SELECT array_agg(id) INTO ids FROM taken, unnest(request_ids) id;
  IF ids IS NULL THEN RETURN false; END IF;

  -- OFFSET 0 keeps this a look-up for each id, whatever the planner believes of the table's size.
  calls := ARRAY(
    SELECT ROW(
      r.created_at, r.cost_nanos, r.estimate_nanos, r.key_id, r.team_id, r.test_id, r.rollout_id,
      r.unit_digest, r.latency_ms, r.ttft_ms, r.input_tokens, r.output_tokens, r.success, r.outcome = 'client_aborted',
      r.fallback, r.incomplete, r.test_id IN (SELECT id FROM splitlane.ab_tests WHERE organization_id = organization),
      r.served_model, r.variant_name, r.unit
    )::splitlane.counted_call
    FROM unnest(ids) wanted, LATERAL (SELECT * FROM splitlane.requests WHERE organization_id = organization AND id = wanted OFFSET 0) r
  );
  PERFORM splitlane.fold_usage(organization, calls);
  PERFORM splitlane.fold_variants(calls);
  PERFORM splitlane.fold_units(calls);
  RETURN cardinality(ids) >= max_calls;
END $$;

CREATE TYPE feedback_item AS (
  subject_id uuid, metric text, value numeric, per_request boolean, test_id uuid, variant_name text, unit_digest uuid
);

-- Stores each value in place of any earlier one, and moves the unit's and the variant's sums by the change.
CREATE FUNCTION record_feedback(organization uuid, items jsonb) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
  item splitlane.feedback_item;
  earlier numeric;
  had_feedback boolean;
  dy numeric;
  dm int;
  y numeric;
  m numeric;
  unit_calls bigint;
BEGIN
  PERFORM splitlane.lock_totals(organization);

  FOR item IN SELECT * FROM jsonb_populate_recordset(NULL::splitlane.feedback_item, items) LOOP
    SELECT count(*) > 0, min(f.value) FILTER (WHERE f.metric = item.metric) INTO had_feedback, earlier
    FROM splitlane.feedback f WHERE f.organization_id = organization AND f.subject_id = item.subject_id;

    INSERT INTO splitlane.feedback (organization_id, subject_id, metric, value, updated_at)
    VALUES (organization, item.subject_id, item.metric, item.value, now())
    ON CONFLICT ON CONSTRAINT feedback_pkey DO UPDATE SET value = excluded.value, updated_at = excluded.updated_at;

    CONTINUE WHEN item.unit_digest IS NULL
      OR NOT EXISTS (SELECT FROM splitlane.ab_tests t WHERE t.id = item.test_id AND t.organization_id = organization);

    IF item.per_request AND NOT had_feedback THEN
      INSERT INTO splitlane.variant_totals AS t (test_id, variant_name, unkeyed, rated) VALUES (item.test_id, item.variant_name, false, 1)
      ON CONFLICT ON CONSTRAINT variant_totals_pkey DO UPDATE SET rated = t.rated + 1;
    END IF;

    dy := item.value - coalesce(earlier, 0);
    dm := (earlier IS NULL)::int;
    INSERT INTO splitlane.unit_feedback AS f (test_id, unit_digest, metric, y, m) VALUES (item.test_id, item.unit_digest, item.metric, dy, dm)
    ON CONFLICT ON CONSTRAINT unit_feedback_pkey DO UPDATE SET y = f.y + excluded.y, m = f.m + excluded.m
    RETURNING f.y, f.m INTO y, m;

    -- Calls that are still pending add their part of sum_y_calls when they are folded.
    SELECT u.calls INTO unit_calls FROM splitlane.unit_totals u WHERE u.test_id = item.test_id AND u.unit_digest = item.unit_digest;

    INSERT INTO splitlane.metric_sums AS s (test_id, variant_name, metric, n, sum_y, sum_m, sum_yy, sum_mm, sum_ym, sum_y_calls)
    VALUES (
      item.test_id, item.variant_name, item.metric, (m = dm)::int, dy, dm,
      y * y - (y - dy) * (y - dy), m * m - (m - dm) * (m - dm), y * m - (y - dy) * (m - dm), dy * coalesce(unit_calls, 0)
    )
    ON CONFLICT ON CONSTRAINT metric_sums_pkey DO UPDATE SET
      n = s.n + excluded.n, sum_y = s.sum_y + excluded.sum_y, sum_m = s.sum_m + excluded.sum_m,
      sum_yy = s.sum_yy + excluded.sum_yy, sum_mm = s.sum_mm + excluded.sum_mm, sum_ym = s.sum_ym + excluded.sum_ym,
      sum_y_calls = s.sum_y_calls + excluded.sum_y_calls;
  END LOOP;
END $$;
