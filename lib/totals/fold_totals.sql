-- Folds one page of an organization's queued calls and feedback, up to the given ids. Answers `done`,
-- `more`, or `busy` if someone else has the lock and some of that is still queued.
CREATE OR REPLACE FUNCTION fold_totals(organization uuid, last_batch bigint, last_feedback bigint, max_rows int) RETURNS text
LANGUAGE plpgsql SET work_mem = '64MB' SET jit = off SET lock_timeout = '500ms' AS $$
DECLARE
  more boolean := false;
BEGIN
  IF NOT splitlane.lock_totals(organization, wait => false) THEN
    RETURN CASE
      WHEN (SELECT min(id) FROM splitlane.pending_batches WHERE organization_id = organization) <= last_batch THEN 'busy'
      WHEN (SELECT min(id) FROM splitlane.pending_feedback WHERE organization_id = organization) <= last_feedback THEN 'busy'
      ELSE 'done'
    END;
  END IF;
  IF last_batch IS NOT NULL THEN more := splitlane.fold_calls(organization, last_batch, max_rows); END IF;
  IF last_feedback IS NOT NULL THEN more := splitlane.fold_feedback(organization, last_feedback, max_rows) OR more; END IF;
  RETURN CASE WHEN more THEN 'more' ELSE 'done' END;
END $$;
