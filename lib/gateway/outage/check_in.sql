-- Notes that a process is alive, and proves that it could record calls. Says whether another process is
-- still `behind` with its spool, or has been `silent` since `connected_at`. One that stays silent for half
-- a minute is taken to be gone, and nobody waits more than five for one that is behind.
CREATE OR REPLACE FUNCTION check_in(process text, at timestamptz, has_caught_up boolean, connected_at timestamptz)
RETURNS TABLE (behind boolean, silent boolean) LANGUAGE plpgsql AS $$
DECLARE
  patience CONSTANT interval := '30 seconds';
BEGIN
  -- The tables that calls write to, in the order in which they do.
  LOCK TABLE splitlane.requests, splitlane.pending_batches, splitlane.organization_billing, splitlane.key_meters, splitlane.holds
  IN ROW EXCLUSIVE MODE;
  INSERT INTO splitlane.processes (id, seen_at, caught_up) VALUES (process, at, has_caught_up)
  ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, caught_up = excluded.caught_up;

  IF at > connected_at + patience THEN
    DELETE FROM splitlane.processes
    WHERE id = ANY (ARRAY(SELECT id FROM splitlane.processes WHERE seen_at < at - patience FOR UPDATE SKIP LOCKED));
  END IF;
  RETURN QUERY
  SELECT count(*) FILTER (WHERE seen_at >= connected_at AND NOT caught_up) > 0 AND at < connected_at + interval '5 minutes',
    count(*) FILTER (WHERE seen_at < connected_at) > 0
  FROM splitlane.processes WHERE id <> process;
END $$;
