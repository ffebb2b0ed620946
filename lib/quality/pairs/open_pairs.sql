-- Notes calls whose pairs are to come (`Opening` in pair-store.ts). Says whether those that were drawn will be judged,
-- which is decided here, before any of their answers is known. A process that is saturated gives a `busy_end`, until
-- which the judge gives way to it (giving-way.ts).
CREATE OR REPLACE FUNCTION open_pairs(
  organization uuid, test uuid, calls jsonb, at timestamptz, lease_end timestamptz, busy_end timestamptz DEFAULT NULL
) RETURNS boolean LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  most_waiting CONSTANT int := {{most_waiting}};
  judges boolean;
  mirrored_ids uuid[];
  digests uuid[];
BEGIN
  IF NOT splitlane.lock_scores(organization, test) THEN RETURN false; END IF;
  -- The call of a unit that has been erased meanwhile counts as a nameless unit of its own.
  IF EXISTS (SELECT FROM splitlane.erasures WHERE organization_id = organization) THEN
    calls := (
      SELECT jsonb_agg(CASE WHEN splitlane.is_erased(organization, c.owners, c.asked_at)
        THEN opening || jsonb_build_object('unit', NULL, 'unit_digest', gen_random_uuid()) ELSE opening END)
      FROM jsonb_array_elements(calls) opening, jsonb_to_record(opening) c (owners uuid[], asked_at timestamptz)
    );
  END IF;
  SELECT coalesce(judge_rests_until <= at, true)
    AND NOT EXISTS (SELECT FROM splitlane.test_spend WHERE test_id = test AND stopped_by IS NOT NULL)
    AND NOT EXISTS (SELECT FROM splitlane.pairs WHERE test_id = test AND judgment_state = 'waiting' OFFSET most_waiting)
  INTO judges FROM splitlane.scoreboards WHERE test_id = test;
  IF busy_end IS NOT NULL THEN UPDATE splitlane.scoreboards SET busy_until = greatest(busy_until, busy_end) WHERE test_id = test; END IF;

  INSERT INTO splitlane.pairs (test_id, id, variant_name, control_id, unit_digest, state, lease_until, judgment_state)
  SELECT test, p.id, p.variant_name, c.control_id, c.unit_digest, 'open', lease_end,
    CASE WHEN c.drawn AND judges THEN 'waiting' ELSE 'none' END::splitlane.judgment_state
  FROM jsonb_to_recordset(calls) c (control_id uuid, unit_digest uuid, drawn boolean, pairs jsonb),
    jsonb_to_recordset(c.pairs) p (id uuid, variant_name text)
  -- A live test's call has nothing but its judgment to wait for.
  WHERE c.control_id IS NOT NULL OR (c.drawn AND judges);

  WITH noted AS (
    INSERT INTO splitlane.mirrored_calls (test_id, request_id, unit_digest, unit)
    SELECT test, control_id, unit_digest, unit
    FROM jsonb_to_recordset(calls) c (control_id uuid, unit_digest uuid, unit text, mirrored boolean) WHERE c.mirrored
    RETURNING request_id, unit_digest
  )
  SELECT array_agg(request_id), array_agg(unit_digest) INTO mirrored_ids, digests FROM noted;
  IF mirrored_ids IS NOT NULL THEN
    INSERT INTO splitlane.pending_batches (organization_id, request_ids, unit_digests, mirrored_by) VALUES (organization, mirrored_ids, digests, test);
    UPDATE splitlane.scoreboards SET mirrored = mirrored + cardinality(mirrored_ids) WHERE test_id = test;
  END IF;

  PERFORM splitlane.add_scores(organization, test, (
    SELECT jsonb_agg(s) FROM (
      SELECT (SELECT variants -> 0 ->> 'name' FROM splitlane.ab_tests WHERE id = test) AS variant_name, unit_digest, '{{calls_metric}}' AS metric, 0 AS c, 1 AS x
      FROM jsonb_to_recordset(calls) o (control_id uuid, unit_digest uuid) WHERE control_id IS NOT NULL
    ) s
  ));
  RETURN judges;
END $$;
