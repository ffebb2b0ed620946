-- Those of the units that have a result: in the totals, or among the calls that wait to be folded.
-- It takes no lock. One statement sees each call in exactly one of the two places.
CREATE OR REPLACE FUNCTION units_with_results(organization_ids uuid[], test_ids uuid[], digests uuid[]) RETURNS SETOF uuid
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY
  WITH wanted AS MATERIALIZED (
    SELECT w.*, (SELECT count(*) > 0 FROM splitlane.unit_totals u WHERE u.test_id = w.test_id AND u.unit_digest = w.digest) AS folded
    FROM unnest(organization_ids, test_ids, digests) w (organization_id, test_id, digest)
  )
  SELECT digest FROM wanted WHERE folded
  UNION
  SELECT digest FROM (
    SELECT unnest(p.unit_digests) AS digest FROM splitlane.pending_batches p
    WHERE p.organization_id = ANY (ARRAY(SELECT DISTINCT organization_id FROM wanted WHERE NOT folded))
  ) queued
  -- IS TRUE makes this one pass with a hash table, however few rows the planner expects.
  WHERE (digest IN (SELECT digest FROM wanted WHERE NOT folded)) IS TRUE;
END $$;
