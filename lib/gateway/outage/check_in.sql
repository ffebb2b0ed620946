-- Notes that a process is alive, and proves that it could record calls. Says whether all other processes
-- have caught up since `connected_at`. One that stays silent for half a minute is taken to be gone.
CREATE OR REPLACE FUNCTION check_in(process text, at timestamptz, has_caught_up boolean, connected_at timestamptz) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  patience CONSTANT interval := '30 seconds';
BEGIN
  -- With no calls this writes nothing, but it needs the same locks and rights.
  PERFORM splitlane.record_calls();
  INSERT INTO splitlane.processes (id, seen_at, caught_up) VALUES (process, at, has_caught_up)
  ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, caught_up = excluded.caught_up;

  IF at > connected_at + patience THEN
    DELETE FROM splitlane.processes
    WHERE id = ANY (ARRAY(SELECT id FROM splitlane.processes WHERE seen_at < at - patience FOR UPDATE SKIP LOCKED));
  END IF;
  RETURN NOT EXISTS (SELECT FROM splitlane.processes WHERE id <> process AND (seen_at < connected_at OR NOT caught_up));
END $$;
