-- The calls with this request id, or with this text as their reply's id, their end user or their unit. The planner has no
-- statistics for the texts' indexes, and in a large table it would walk the calls in order. Here it has no other way.
CREATE OR REPLACE FUNCTION search_calls(organization uuid, wanted_id uuid, wanted text) RETURNS SETOF splitlane.requests
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET max_parallel_workers_per_gather = 0 AS $$
BEGIN
  RETURN QUERY
  SELECT * FROM splitlane.requests WHERE organization_id = organization AND id = wanted_id
  UNION ALL
  -- OFFSET 0 hides the organization from the planner, which could otherwise walk all of its rows.
  SELECT * FROM (
    SELECT * FROM splitlane.requests
    WHERE (hashtext(provider_response_id) = hashtext(wanted) AND provider_response_id = wanted) OR {{row_has_wanted}} OFFSET 0
  ) alike WHERE organization_id = organization AND id IS DISTINCT FROM wanted_id;
END $$;
