-- Writes the calls' rows, queues them for the totals and settles their money. A row that is already
-- there is passed over with its settlement, so a batch can be sent again.
CREATE OR REPLACE FUNCTION record_calls({{entry_parameters}}) RETURNS void LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
  written uuid[];
  settlements splitlane.settlement[];
BEGIN
  WITH inserted AS (
    INSERT INTO splitlane.requests ({{call_columns}}) SELECT {{call_values}}
    ON CONFLICT DO NOTHING RETURNING organization_id, id, unit_digest
  ), queued AS (
    INSERT INTO splitlane.pending_batches (organization_id, request_ids, unit_digests)
    SELECT organization_id, array_agg(id), array_remove(array_agg(unit_digest), NULL) FROM inserted GROUP BY organization_id
  )
  SELECT array_agg(id) INTO written FROM inserted;
  IF charge_nanos IS NULL OR written IS NULL THEN RETURN; END IF;

  settlements := ARRAY(
    SELECT ROW(s.*)::splitlane.settlement FROM (
      SELECT unnest(id), unnest(organization_id), unnest(key_id), unnest(charge_nanos) AS charge, unnest(extra_tokens), unnest(minute_start)
    ) s WHERE s.charge IS NOT NULL
  );
  IF cardinality(written) < cardinality(id) THEN
    settlements := ARRAY(SELECT DISTINCT ON (s.request_id) s FROM unnest(settlements) s WHERE s.request_id = ANY (written));
  END IF;
  PERFORM splitlane.settle_calls(settlements);
END $$;
