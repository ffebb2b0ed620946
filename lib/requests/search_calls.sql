-- The calls from `first_id` to before `end_id` that have this request id, or this text as their reply's id, their end user
-- or their unit. The planner has no statistics for the indexes of those texts, and in a large table it would walk all calls
-- in the order of their ids. Inside this function it knows of no order, and may not scan the table.
CREATE OR REPLACE FUNCTION search_calls(
  organization uuid, wanted_id uuid, wanted text,
  first_id uuid DEFAULT '00000000-0000-0000-0000-000000000000', end_id uuid DEFAULT 'ffffffff-ffff-ffff-ffff-ffffffffffff'
) RETURNS SETOF splitlane.requests
LANGUAGE plpgsql STABLE SET enable_seqscan = off SET jit = off SET max_parallel_workers_per_gather = 0 AS $$
BEGIN
  RETURN QUERY
  SELECT * FROM splitlane.requests WHERE organization_id = organization AND id = wanted_id AND id >= first_id AND id < end_id
  UNION ALL
  -- OFFSET 0 hides the organization from the planner, which could otherwise walk all of its rows.
  SELECT * FROM (SELECT * FROM splitlane.requests WHERE {{reply_id_is_wanted}} OR {{row_has_wanted}} OFFSET 0) alike
  WHERE organization_id = organization AND id IS DISTINCT FROM wanted_id AND id >= first_id AND id < end_id;
END $$;
